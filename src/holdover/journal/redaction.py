"""Redacting secrets (keys, tokens, passwords) before text is stored. Hashes and UUIDs stay."""

import re
from itertools import pairwise
from typing import Any

REDACTED = "[redacted]"
LONGEST_KEPT = 400_000  # characters; a hook has to finish any one text, or it never gets past it

_SHORTEST = 20
_SHORTEST_UNLABELLED = 32  # the ids of objects, which must stay, are nearly all shorter
_REACH = 48  # characters between a label and its key
_MOST_WORDS = 500
_IN_WORDS = bytes(
    b if b < 128 and (chr(b).isalnum() or chr(b) in "_-+/") else 32 for b in range(256)
)
_LABELS = (
    *("key", "token", "secret", "pass", "pwd", "auth", "credential", "sig=", "signature", "login"),
    *("hvs.", "dp.pt.", "clave", "chave", "clé", "schlüssel", "ключ", "токен"),
    *("密钥", "令牌", "キー"),
)
_PUBLIC = ("sha1-", "sha256-", "sha384-", "sha512-", "toolu_", "call_", "msg_", "resp_")
_MAKES = (
    *("shpat_", "shpss_", "dapi", "doo_v1_", "sbp_", "PMAK-", "xkeysib-", "ATATT", "pat-na1-"),
    "AGE-SECRET-KEY-",
)
_SHORTEST_SECRET = 12  # of one that is a bare word
_LONGEST_SECRET = 20_000

# Compiling a pattern costs a hook more than running it, so each has cues that must occur first.
# Where a pattern has a group, that is the part to keep.
_TOKEN_START = r"(?<![A-Za-z0-9])"
_SHAPES = (
    (("sk-",), _TOKEN_START + r"sk-(?=[\w-]{0,40}?(?:[A-Z]|\d[a-z]+\d))[\w-]{20,}"),
    (("k_live_", "k_test_", "whsec_"), r"(?:[sr]k_(?:live|test)|whsec)_\w{16,}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"(?:gh[pousr]|github_pat)_\w{20,}"),
    (("glpat-", "pypi-ag", "xapp-", "xox"), r"(?:glpat-|pypi-Ag|xapp-|xox[a-z]-)[\w-]{10,}"),
    (("npm_", "hf_", "gsk_", "_api_", "_v1_"), r"\b(?:npm|hf|gsk|lin_api|dop_v1)_[A-Za-z\d]{30,}"),
    (("akia", "asia"), _TOKEN_START + r"A[KS]IA[A-Z0-9]{16}\b"),
    (("aiza", "ya29.", "gocspx-"), r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    (("sg.",), r"\bSG\.[\w-]{16,}\.[\w-]{16,}"),
    (("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    (("hooks.slack.", "/webhooks/"), r"(hooks\.slack\.com/\w+/|/api/webhooks/)[\w/-]{20,}"),
    (("://",), r"(://[^\s/:@]{0,200}:)(?![$<{\[])[^\s/]{1,200}(?=@(?!sha256:)[\w\[])"),
    (("bearer ",), r"(?i)(\bbearer )(?!oauth)(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{12,}=*"),
    (
        ("authorization",),
        r"""(?i)(authorization["']?: *["']?(?:basic|token|bearer) )[\w.+/=-]{8,}""",
    ),
    (("cookie:",), r"(?i)(cookie: *)[\w-]+=[^\n'\"]{12,}"),
    (("curl ",), r"""((?: -u| --user) ["']?[\w.@-]+:)(?![$\d])[^\s"']+"""),
    (("mysql",), r"(\bmysql\w{0,9} [^\n]{0,200}? -p)[^\s$]{4,}"),
    (
        ("sshpass ", "docker login", "redis-cli "),
        r"""((?:sshpass|login[^\n]{0,99}?) -p ?|redis-cli[^\n]{0,99}? -a )(?!["']?\$)\S{4,}""",
    ),
    (("identified by '", "password '"), r"(?i)((?:identified by|with password) ')[^'\n]{4,}"),
    (("password>", "secret>"), r"(?i)(<\w{0,20}(?:password|secret)>)[^<$\s]{4,}(?=</)"),
)
_SECRET_WORDS = (
    *("passw", "passphrase", "pwd", "_pass", "secret", "token", "credential", "_key", "-key"),
    *(" key", "apikey", "accesskey", "privatekey", "accountkey", "masterkey", "signingkey"),
    *("encryptionkey", "licensekey", "contraseña", "senha", "пароль", "密码", "パスワード"),
)
_ASSIGNMENT = (
    r"(?i)(passw(?:or)?[dt]|passphrase|[_;]pwd|_pass|contraseña|senha|пароль|密码|パスワード"
    r"|(?:api|access|secret|private|account|signing|encryption|master|license)[_ -]?key(?:_base)?"
    r"|secret|token|credentials?|_key)"
    r"""(\\?["']?\]?[ \t]*+(?:: ?str\w* =|=>|:=|[=:：是]|(?<= )is:?(?= ))[ \t]*+| )(\\?["'`])?"""
    r"""((?(3)[^\n"'`\\]{4,}|(?:(?-i:(?<=[A-Z]=))[^\s"'`\\]{4,}|[^\s"'`\\,;&，。]{4,})))"""
)
_NAME_LETTERS = "abcdefghijklmnopqrstuvwxyz_"
_PASSWORDS = ("pass", "pwd", "contraseña", "senha", "пароль", "密码", "パスワード")
_CODE_STARTS = (
    *("self.", "this.", "process.", "os.", "env.", "settings.", "config.", "args.", "opts."),
    *("req.", "var.", "your-", "your_", "/etc/", "/run/", "./", "~/", "[redacted"),
    *("${", "$(", "<", "{", "%", "*", "("),
)
_CONSTANTS = {"none", "null", "true", "false", "undefined", "string", "password", "required"}
_NAMES_WITH_DIGITS = ("oauth2", "utf8", "base64", "sha256", "sha512", "int32", "int64", "ed25519")
_PRIVATE_KEY = (
    r"(?s)-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,40}-----"
    r"(?:(?:(?!-----BEGIN ).){0,20000}?-----END [A-Z ]*-----|[\w\s+/=\\:,-]*)"
)
_KEY_FILES = {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "credentials", "credentials.json"}
_SECRET_FILES = _KEY_FILES | {".envrc", ".netrc", ".pgpass", ".npmrc", ".pypirc"}
_SECRET_ENDINGS = (".env", ".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", "-credentials")


def redact(text: str) -> str:
    """The text with each key, token and password replaced, and safe to encode."""
    if len(text) < _SHORTEST_SECRET and (not text or text.isalnum()):  # most values of a call
        return text
    if not text.isascii():  # JSON can carry half of a surrogate pair, which SQLite refuses
        text = text.encode(errors="replace").decode()
    text = without_private_keys(text).replace("\0", "")
    lowered = text.lower()
    for cues, pattern in _SHAPES:
        for cue in cues:
            if cue in lowered and (cue != "://" or "@" in text):
                text = re.sub(pattern, lambda found: "".join(found.groups()) + REDACTED, text)
                break
    if any(word in lowered and _may_assign(lowered, word) for word in _SECRET_WORDS):
        text = re.sub(_ASSIGNMENT, _redact_assignment, text)
    for key in _keys_in(text):
        text = text.replace(key, REDACTED)
    return text


def redact_bounded(text: str) -> str:
    """The text redacted; of one that is too long to keep, only its start and its end."""
    if len(text) <= LONGEST_KEPT:
        return redact(text)
    # What is next to a cut may be part of a secret that can no longer be recognised.
    start = redact(text[: LONGEST_KEPT // 2])[:-_LONGEST_SECRET]
    end = redact(text[-LONGEST_KEPT // 2 :])[_LONGEST_SECRET:]
    return (
        f"{start}\n[… not kept: the text is over the limit of {LONGEST_KEPT:,} characters]\n{end}"
    )


def redact_all(value: Any) -> Any:
    """A JSON value with every string in it redacted and bounded."""
    if isinstance(value, str):
        return redact_bounded(value)
    if isinstance(value, list):
        return [redact_all(entry) for entry in value]
    if isinstance(value, dict):
        return {name: redact_all(entry) for name, entry in value.items()}
    return value


def without_private_keys(text: str) -> str:
    """The text without PEM private keys, which are too long to survive being excerpted first."""
    return re.sub(_PRIVATE_KEY, REDACTED, text) if "PRIVATE KEY" in text else text


def is_secret_file(path: str) -> bool:
    """Whether nothing of this file's content may be stored."""
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    if name.startswith(".env."):
        return not name.endswith((".example", ".sample", ".template"))
    return name in _SECRET_FILES or name.endswith(_SECRET_ENDINGS)


def _keys_in(text: str) -> list[str]:
    """The words that are keys, the longest first. Hashes and UUIDs are in one case, and stay."""
    pieces = text.encode().translate(_IN_WORDS).split()
    if max(map(len, pieces), default=0) < _SHORTEST:
        return []
    words = {piece.decode() for piece in pieces if len(piece) >= _SHORTEST}
    distinctive = [word for word in words if word.startswith(_MAKES) or _is_random(word)]
    distinctive.sort(key=lambda word: (-len(word), word))
    return [word.lstrip("/") for word in distinctive[:_MOST_WORDS] if _is_key(word, text)]


def _is_random(word: str) -> bool:
    """Whether letters of both cases and digits follow each other as they do in no name."""
    if word.islower() or word.isupper() or word.count("/") > 1 + len(word) // 12:
        return False
    classes = [0 if c.isdigit() else 1 + c.isupper() for c in word[-200:] if c.isalnum()]
    changes = sum(classes[at] != classes[at - 1] for at in range(1, len(classes)))
    return 0 in classes and classes.count(2) > len(classes) / 5 and changes > len(classes) * 0.4


def _is_key(word: str, text: str) -> bool:
    if word.startswith(_MAKES):
        return len(word) >= _SHORTEST_UNLABELLED and sum(map(str.isdigit, word)) > 2
    if word.startswith(_PUBLIC):
        return False
    make, _, rest = word.replace("-", "_").partition("_")
    if make.islower() and len(make) <= 8 and len(rest) >= _SHORTEST_UNLABELLED and "/" not in word:
        return True
    start = text.find(word)
    before, after = (
        text[max(0, start - _REACH) : start].lower(),
        text[start + len(word) : start + len(word) + 1],
    )
    if word.startswith("//") or ("/" in word and before.endswith(".")):
        return after == "@"  # an address: only a user name in it is secret
    is_bot_token = word.startswith("AA") and before.endswith(":") and before[-9:-1].isdigit()
    return is_bot_token or after == "@" or any(label in before for label in _LABELS)


def _may_assign(lowered: str, word: str) -> bool:
    """Most texts that speak of tokens or keys assign none, and are spared the costliest pattern."""
    for before, after in pairwise(lowered.split(word)):
        following = after[:200].lstrip(_NAME_LETTERS).lstrip("\\\"'] \t")
        is_flag = "--" in before[-30:]
        if following.startswith(("=", ":", "：", "是", "is ", "is:")) or is_flag:
            return True
    return False


def _redact_assignment(found: re.Match[str]) -> str:
    name, separator, quote, whole = found.groups("")
    is_password = any(word in name.lower() for word in _PASSWORDS)
    value = whole if is_password and "passw" not in whole.lower() else whole.partition(" ")[0]
    value = value if quote else value.rstrip(")}]")
    rest = re.sub(_ASSIGNMENT, _redact_assignment, whole[len(value) :])
    is_secret = not _is_code(value, quote) and _is_secret(found, value, is_password=is_password)
    is_label = " " in whole and "passw" in whole.lower()  # "Enter your password"
    return name + separator + quote + (REDACTED if is_secret and not is_label else value) + rest


def _is_code(value: str, quote: str) -> bool:
    """Whether a value only stands for the secret: a variable, a call, a placeholder."""
    lowered = value.lower()
    is_variable = value.startswith("$") and value[1:].isidentifier()
    is_call = not quote and ("(" in value or "[" in value)
    return is_variable or is_call or lowered.startswith(_CODE_STARTS) or lowered in _CONSTANTS


def _is_secret(found: re.Match[str], value: str, *, is_password: bool) -> bool:
    """Tells `token = "a8Xk29…"` from `token = utf8Token` and from prose about tokens."""
    name, separator, quote = found[1], found[2], found[3]
    bare = value.lower().rstrip(".")
    for known in _NAMES_WITH_DIGITS:
        bare = bare.replace(known, "")
    mixed = any(c.isdigit() for c in bare) and any(c.isalpha() for c in bare)
    if separator == " ":
        word = found.string[max(0, found.start() - 30) : found.start() + 1].split()[-1]
        return word.startswith("--") and value[:1] != "-" and (is_password or mixed)
    if name.lower() == "_key":
        is_id = (len(value) == 40 and not bare.strip("0123456789abcdef")) or value.count("-") == 4
        return mixed and len(value) >= 20 and (name.isupper() or not is_id)
    is_variable = separator == "=" and name.isupper() and not value.isdigit()
    if not is_password:
        return len(value) >= 8 and (mixed or is_variable)
    is_set = separator == "=" and name != "_pass" and "pass" not in bare
    is_said = separator.strip() in ("is", "是")
    return mixed or is_variable or is_set or (bool(quote) and not is_said) or _is_pin(value)


def _is_pin(value: str) -> bool:
    return value.isdigit() and len(value) >= 6
