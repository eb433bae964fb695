"""Telling a secret from what only stands in its place: a variable, a type, a placeholder."""

import re

_CODE_STARTS = (
    *("self.", "this.", "process.", "os.", "env.", "settings.", "config.", "args.", "opts."),
    *("req.", "var.", "/etc/", "/run/", "./", "../", "~/", "[redacted", "http:", "https:", "--"),
    *("${", "$(", "$env:", "{{", "#{", "%(", "env:", "file:", "op://", "arn:", "vault:", "\\$"),
    *("/^", "%s:", "%s,", "%d:", "%d,"),
)
_STAND_INS = ("redacted", "xxx", "***", "...", "…", "•••", "placeholder")
_RANGES = ("[a-z", "[0-9")  # of a regular expression
# A value made of words, one of which is such, describes a secret or fills its place in a test.
_DESCRIBING = {
    *("your", "test", "fake", "dummy", "mock", "example", "sample", "invalid", "here", "value"),
    *("foo", "bar", "hash", "hashed", "env", "changeme"),
}
# So do these, unless someone has added a number of their own, as in `shop_secret_1987`.
_NOUNS = {"token", "key", "password", "pass", "pwd", "secret", "auth", "passwd", "credentials"}
# Or have spelt a word with a digit, or put "secret" among others, as in `super-secret-pass`.
_CHOSEN_WORD = r"[A-Za-z][0134][a-z]{2}|[a-z]-secret-[a-z]"
_KEYWORDS = {
    *("none", "null", "nil", "true", "false", "undefined", "string", "str", "text", "bytes", "any"),
    *("required", "optional", "number", "boolean", "bool", "unknown", "varchar", "empty", "yes"),
    *("missing", "include", "omit", "inherit", "read", "write", "bearer", "basic", "await", "new"),
    *("same-origin", "enabled", "disabled", "incorrect", "prompt", "default", "always", "never"),
    *("flag", "option", "argument", "parameter", "requires", "instead", "function", "object"),
}
# Algorithms, encodings and types that have a number in their name.
_NUMBERED = (
    r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"  # a word's start: `Fred1987` holds no `ed1987`
    r"(?i:(?:oauth|utf|base|sha|md|u?int|float|[ehr]s|ed|aes|rsa|argon|pbkdf|pkcs|fido|ipv|tls|x"
    r"|http|ec|auth|python|psycopg|sqlite|win|arm|amd|rfc|iso|\bv|\b[sruif])-?\d{1,5}(?:id)?(?!\d)"
    r"|i18n|k8s|e2e|2fa|1password|latin1\b)"
)
_KNOWN = r"(?i:oauth2|base64|sha\d{1,3}|utf8|e2e|int\d\d)"
_QUANTITY = r"(?:[\d.,]+[kKM]?/)?[\d.,]+-?[A-Za-z]{1,10}"
_WORDS = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_MARKS = frozenset("!@#$%^&*+?~")


def is_literal(value: str) -> bool:
    """Whether a value could be the secret itself."""
    lowered = value.lower().removesuffix("?")  # as in the type `string?`
    if len(value) < 3 or lowered in _KEYWORDS or lowered.startswith(_CODE_STARTS):
        return False
    if value[0] + value[-1] in ("<>", "{}", "[]", "()", "%%") or not any(map(str.isalnum, value)):
        return False
    if value[0] == "$" and value[1:].isidentifier() and not _is_odd(value[1:]):
        return False
    return not (any(part in lowered for part in _STAND_INS + _RANGES) or _is_description(value))


def _is_description(value: str) -> bool:
    """Whether a value says what belongs in its place, as `your-api-key` does."""
    words = re.split(r"[-_ .:/=]", value.lower())
    is_numbered = re.fullmatch(r"[\w-]+[-_]\d{2,6}", value) and words[-1] not in "01234567890"
    is_named = _NOUNS.intersection(words) and not (is_numbered or re.search(_CHOSEN_WORD, value))
    return bool(is_named or _DESCRIBING.intersection(words)) and is_wordy(value)


def looks_like_password(value: str) -> bool:
    """Whether a word is neither language nor code, so that a mention of a password explains it."""
    if len(value) < 6 or " " in value or not is_literal(value) or _is_reference(value):
        return False
    bare = re.sub(_NUMBERED, "", value)
    if not any(map(str.isalpha, bare)) or re.fullmatch(_QUANTITY, bare):
        return False  # a number, or a quantity
    return any(map(str.isdigit, bare)) or not _MARKS.isdisjoint(bare[1:].rstrip("?*!:"))


def looks_like_key(value: str, shortest: int = 16) -> bool:
    """Whether a word was drawn at random, in any alphabet."""
    if len(value) < shortest or not is_literal(value) or _is_reference(value):
        return False
    return bool(re.fullmatch(r"[\w+/.~|:%$!@#*^-]+=*", value)) and not is_wordy(value)


def looks_generated(value: str) -> bool:
    """Whether a word is a jumble of letters and marks, whatever code it happens to resemble."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+|\S", value[:200])
    is_choppy = len(value) >= 10 and " " not in value and len(value[:200]) / len(runs) < 1.7
    return is_choppy and len(re.findall(r"\d(?=[A-Za-z])|[a-z][A-Z\d]", value)) > 1


def is_identifier(value: str) -> bool:
    """Whether a value has the form of a UUID or of a commit's hash."""
    digits = value.replace("-", "")
    is_hex = not digits.strip("0123456789abcdefABCDEF")
    return is_hex and (len(value), len(digits)) in ((36, 32), (40, 40))


def _is_odd(name: str) -> bool:
    return any(map(str.isdigit, name)) and not (name.isupper() or name.islower())


def is_wordy(value: str) -> bool:
    """Names are long runs of letters with a number or two; a key changes its kind all the time."""
    for piece in re.split(r"[\W_]+", value[:200]):
        runs = re.findall(_WORDS, re.sub(_KNOWN, "_", piece))
        numbers = sum(map(str.isdigit, runs))
        is_choppy = len(piece) >= 8 and len(runs) > 3 and sum(map(len, runs)) / len(runs) < 2.8
        is_hex = len(piece) >= 16 and not piece.strip("0123456789abcdefABCDEF")
        is_mumbled = len(piece) >= 8 and re.search(r"[b-df-hj-np-tv-xz]{6}", piece)
        if is_choppy or is_hex or is_mumbled or (numbers > 1 and len(piece) >= 8):
            return False
    return not is_identifier(value)


def _is_reference(value: str) -> bool:
    """A path, an address, a date, a version, a member or a call."""
    return bool(
        re.fullmatch(
            r"[\w@~./-]*[\w\]]\.[a-z]{1,5}(?:[:#][\w:-]*)?|[.~@]?(?:/?[a-z_.-]+\d{0,2}/)+[\w.-]*"
            r"|[A-Za-z_$]+\d?(?:[?!]?\.[A-Za-z_]+\d{0,2})+!?|[\w.:$]+[(\[<].*[)\]>(\[]"
            r"|(?:[A-Za-z_]+\.)+\w+\(.*|(?:[a-z_]{3,}\(|(?:\w{3,}\(){2,})\d*|[\w-]+/[\w-]+@v\d+"
            r"|\d{4}-\d\d-\d\d.*|[\w/-]*[#@^~]v?\d+\.[\d.]+|[A-Z]{2,8}-\d+|\w+://.*",
            value[:200],
        )
    )
