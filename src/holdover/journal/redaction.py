"""Redacting secrets (keys, tokens, passwords) before text is stored. Hashes and UUIDs stay."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

from holdover.journal.secret_values import is_wordy

REDACTED = "[redacted]"
LONGEST_KEPT = 400_000  # characters; a hook has to finish any one text, or it never gets past it

RULES = 5  # raise it when more is recognised, and `index` goes over what is stored again

_SHORTEST = 20
_SHORTEST_UNLABELLED = 32  # the ids of objects, which must stay, are nearly all shorter
_REACH = 48  # characters between a label and its key
_MOST_WORDS = 500
_IN_WORDS = bytes(
    b if b < 128 and (chr(b).isalnum() or chr(b) in "_-+/") else 32 for b in range(256)
)
_CLASSES = b"0" * ord("A") + b"A" * (ord("a") - ord("A")) + b"a" * (256 - ord("a"))
_LABELS = (
    *("key", "token", "secret", "pass", "pwd", "auth", "credential", "sig=", "signature", "login"),
    *("hvs.", "dp.pt.", "clave", "chave", "clé", "schlüssel", "ключ", "токен"),
    *("密钥", "令牌", "キー"),
)
_PUBLIC = ("sha1-", "sha256-", "sha384-", "sha512-", "toolu_", "call_", "msg_", "resp_")
# Prefixes that public scanners know, such as gitleaks and GitHub's.
_MAKES = (
    *("shpat_", "shpss_", "shpca_", "shppa_", "dapi", "doo_v1_", "dor_v1_", "sbp_", "sb_secret_"),
    *("PMAK-", "xkeysib-", "xsmtpsib-", "ATATT", "ATBB", "pat-na1-", "pat-eu1-", "AGE-SECRET-KEY-"),
    *("glptt-", "glrt-", "gldt-", "glcbt-", "glsa_", "glc_", "GR1348941", "dckr_pat_", "rubygems_"),
    *("sq0atp-", "sq0csp-", "EAAA", "sntrys_", "sntryu_", "squ_", "sqp_", "sqa_", "NRAK-", "NRII-"),
    *("pul-", "pscale_", "tskey-", "tfp_", "fo1_", "fm2_", "ntn_", "secret_", "figd_", "nfp_"),
    *("pplx-", "xai-", "nvapi-", "tvly-", "pcsk_", "lsv2_", "api_org_", "ops_eyJ", "AKCp", "LTAI"),
    *("CLOJARS_", "duffel_", "shippo_", "EZAK", "EZTK", "rdme_", "pnu_", "sgp_", "HRKU-", "key-"),
    *("bkua_", "CCIPAT_", "rnd_", "napi_", "phx_", "sk_", "cmVmdGtu", "ABSK", "AQVN", "1//0"),
    "r8_",
)
_SHORTEST_SECRET = 12  # of one that is a bare word
_LONGEST_SECRET = 20_000

# Compiling a pattern costs a hook more than running it, so each has cues that must occur first.
# Where a pattern has a group, that is the part to keep.
_TOKEN_START = r"(?<![A-Za-z0-9])"
# A word with a digit, and a capital or a mark: what most sites ask of a password.
_CHOSEN = r"""(?=[^\s'"]{0,64}\d)(?=[^\s'"]{0,64}[A-Z!#])[^\s'"`$<{\[][^\s'"`]{5,200}"""
_SHAPES = (
    (("sk-",), _TOKEN_START + r"sk-(?=[\w-]{0,40}?(?:[A-Z]|\d[a-z]+\d))[\w-]{20,}"),
    (("k_live_", "k_test_", "whsec_"), r"(?:[sr]k_(?:live|test)|whsec)_\w{16,}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"(?:gh[pousr]|github_pat)_\w{20,}"),
    (("glpat-", "pypi-ag", "xapp-", "xox"), r"(?:glpat-|pypi-Ag|xapp-|xox[a-z]-)[\w-]{10,}"),
    (("npm_", "hf_", "gsk_", "_api_", "_v1_"), r"\b(?:npm|hf|gsk|lin_api|dop_v1)_[A-Za-z\d]{30,}"),
    (("akia", "asia"), _TOKEN_START + r"A[KS]IA[A-Z0-9]{16}\b"),
    (("aiza", "ya29.", "gocspx-"), r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    (
        ("hvs.", "hvb.", "dp.", ".atlasv1.", "sk.eyj", "dt0c01.", "sl.u."),
        r"\b(?:hv[sb]|dp\.(?:pt|st|sa)|atlasv1|sk(?=\.eyJ)|dt0c01|sl\.u)\.[\w.=-]{24,}",
    ),
    (("q~",), r"(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{31,34}"),
    (("sg.",), r"\bSG\.[\w-]{16,}\.[\w-]{16,}"),
    (("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    (
        ("hooks.slack.", "/webhook", "hooks.zapier."),
        r"(hooks\.(?:slack|zapier)\.com/\w+/|/api/webhooks/(?=\d)|/webhookb2/)[\w@/-]{20,}",
    ),
    (
        ("://",),
        r"(://[^\s/:@]{0,200}:)(?![$<{\[])(?:[^\s/]{1,200}|(?!\d*/)[\w+/=]{8,200}(?<!/))"
        r"(?=@(?!sha256:)[\w\[$<{])",
    ),
    ((" / ",), r"(@[\w.-]{1,64}\.[a-z]{2,10}`? / `?)(?![^\s@]{1,64}@\w+\.)" + _CHOSEN),
    (("://",), r"(https?://)[\da-fA-F]{20,200}(?=(?::[\w-]{0,20})?@)"),
    (("bearer ",), r"(?i)(\bbearer )(?!oauth)(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{12,}=*"),
    (
        ("authorization",),
        r"""(?i)(authorization["']?: *["']?(?:basic|token|bearer) )[\w.+/=-]{8,}""",
    ),
    (("cookie:",), r"(?i)(cookie: *)[\w-]+=(?![$<{])[^\n'\"]{12,}"),
    (("@tcp(", "@unix("), r"((?<![\w.-])[\w.-]{1,64}:)(?![$<{\[%])\S{1,200}?(?=@(?:tcp|unix)\()"),
    (("getconnection(",), r"""(getConnection\([^,\n]{1,200}, ?"[\w.@-]+", ?")[^"\n]{4,200}"""),
    (  # after a user
        ("i_connect(", "pdo(", "wifi.begin(", "superuser("),
        r"""((?:mysqli_connect|PDO|WiFi\.begin|superuser)\("""
        r"""(?:[^,()\n]{1,200}, ?)?["'][\w.@+ -]{1,64}["'], ?["'])""" + _CHOSEN,
    ),
    (  # the key that signs
        ("jwt.", "createhmac("),
        r"""((?:jwt\.(?:sign|verify|encode|decode)|createHmac)\("""
        r"""(?:\{[^{}]{0,200}\}|[^,(){\n]{1,200}), ?["'])[^\s'"]{6,200}(?=["'])""",
    ),
    (("fernet(",), r"""(Fernet\(b?["'])[\w-]{43}="""),
    (("jdbc:oracle",), r"(jdbc:oracle:\w+:\w+/)(?![$<{\[])[^\s@]{1,200}(?=@)"),
    (("identified ",), r"""(?i)(identified (?:with \w+ )?by ['"])(?![$<{\[%])[^'"\n]{3,200}"""),
    (
        ("$2", "$argon2", "$6$", "$5$", "$apr1$"),
        r"\$(?:2[aby]|argon2\w{1,2}|[56]|apr1)\$[\w./$=,+]{20,}",
    ),
    (
        ("phrase", "mnemonic"),
        r"(?i)((?:(?:seed|recovery).phrase|mnemonic)(?: is)?\W{1,6})(?:[a-z]{3,8} ){11,23}[a-z]+",
    ),
    (  # whatever the program, a user and then something like a password
        (" -u ", " /u:"),
        r"""( [-/][uU][ :]\S{1,64} [-/][pP][ :]['"]?)""" + _CHOSEN,
    ),
    ((":5432:", ":*:"), r"(?m)^([\w.*-]{1,200}:(?:5432|\*):[\w*-]+:[\w*-]+:)\S{4,}$"),  # .pgpass
)
# What must occur beside the commonest cues.
_ALSO_NEEDED = {"://": "@", " / ": "@", " -u ": " -p ", "identified ": " by "}
# Parts of the names in `secret_names`, and of the commands in `password_options`.
_NAME_CUES = (
    *("pass", "pw", "psk", "secret", "token", "key", "cred", "auth", "bearer", "sess", "cookie"),
    *("sig", "salt", "login", "log in", "log on", "account", "user", "sid=", "kennwort", "senha"),
    *("_pat", "pat ", "pat:", "pat=", "_pin", "pin ", "pin:", "pin="),
)
_FOREIGN_NAME_CUES = (
    *("contraseña", "пароль", "токен", "ключ"),
    *("密码", "密钥", "令牌", "パスワード", "비밀번호"),
)
_FIELD_CUES = ("passw", "secret", "token", "apikey", "api_key", "authorization")
_PROGRAM_CUES = (
    *("sqlplus", "passwd", "rabbitmqctl", "net use", "securestring"),
    *("secret set", "secret put", "secrets set", "secrets create", "env add"),
)
_CUES_WITH_OPTIONS = (
    *("mysql", "mariadb", "mongo", "sqlcmd", "bcp ", "redis-cli", "curl ", "http ", "login "),
    *("sshpass", "ldap", "zip ", "7z ", "rar ", "openssl ", "keytool", "ssh-keygen", "twine "),
    *("smbclient", "mosquitto_", "ipmitool", "lftp ", "cqlsh", "snmp", "generic-password"),
    *("sudo -s", "-stdin", "--with-token"),
)
_STAND_INS = ("pass", "password", "secret", "token", "pwd", "***", "****", "...", "xxx")
_SIGNS = frozenset("0123456789=:\"'：是为は>@#$!")  # a value has one of these, or follows one
_BREAKS = frozenset(" \t\n=:>(,|")  # a path or an id has none, and so no name with a value
_PRIVATE_KEY = (
    r"(?s)-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,40}-----"
    r"(?:(?:(?!-----BEGIN ).){0,20000}?-----END [A-Z ]*-----|[\w\s+/=\\:,-]*)"
)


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
            if cue in lowered and _ALSO_NEEDED.get(cue, "") in lowered:
                text = re.sub(pattern, _redact_shape, text)
                break
    for key in _keys_in(text):
        text = text.replace(key, REDACTED)
    if text.isascii() and _BREAKS.isdisjoint(text):
        return text
    return _without(text, _placed_secrets(text.replace("│", "|")))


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
        return {name: _redact_field(name, entry) for name, entry in value.items()}
    return value


def without_private_keys(text: str) -> str:
    """The text without PEM private keys, which are too long to survive being excerpted first."""
    return re.sub(_PRIVATE_KEY, REDACTED, text) if "PRIVATE KEY" in text else text


def _redact_field(name: object, value: Any) -> Any:
    """A field's name says what its value is, as it does in a text."""
    if isinstance(value, str) and any(cue in str(name).lower() for cue in _FIELD_CUES):
        stated = f'{name}: "{value[:200]}"'
        if not any(map(str.isspace, value)) and redact(stated) != stated:
            return REDACTED
    return redact_all(value)


def _redact_shape(found: re.Match[str]) -> str:
    kept = "".join(found.groups())
    secret = found[0][len(kept) :]
    lowered = secret.lower()
    is_stand_in = lowered in _STAND_INS or any(part in lowered for part in ("xxxxx", "redacted"))
    # In these places only a secret can stand, so words such as `my-secret-pw` are one.
    is_stand_in |= lowered.startswith(("your-", "your_"))
    is_local = found.string.startswith(("@localhost", "@127.0.0.1"), found.end())
    is_default = is_local and kept == f"://{secret}:"  # as in postgres:postgres@localhost
    return found[0] if is_stand_in or is_default else kept + REDACTED


def _placed_secrets(text: str) -> list[tuple[int, int]]:
    """The spans of the secrets that are known by their place. Most texts load no code for it."""
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    spans: list[tuple[int, int]] = []
    cues = _NAME_CUES if text.isascii() else _NAME_CUES + _FOREIGN_NAME_CUES
    places = [at for cue in cues if cue in lowered for at in _places(lowered, cue)]
    if places := [at for at in places if not _SIGNS.isdisjoint(text[max(0, at - 50) : at + 120])]:
        from holdover.journal.secret_names import names_in

        names = names_in(text, sorted(places))
        if first := next(names, None):
            from holdover.journal.named_secrets import named_secrets

            spans += named_secrets(text, chain([first], names))
    has_options = " -" in text or "\\\n" in text  # they may be on a continued line
    sought = _PROGRAM_CUES + _CUES_WITH_OPTIONS if has_options else _PROGRAM_CUES
    if programs := [cue for cue in sought if cue in lowered]:
        from holdover.journal.password_options import passwords_in

        spans += passwords_in(text, [at for cue in programs for at in _places(lowered, cue)])
    return spans


def _places(text: str, cue: str) -> Iterator[int]:
    at = text.find(cue)
    while at >= 0:
        yield at
        at = text.find(cue, at + len(cue))


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        parts += [text[done:start], REDACTED] if start >= done else []
        done = max(done, end)
    return "".join(parts) + text[done:]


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
    classes = word[-200:].encode().translate(_CLASSES, b"_-+/")
    if b"0" not in classes or classes.count(b"A") <= len(classes) / 5:
        return False
    return sum(one != other for one, other in pairwise(classes)) > len(classes) * 0.4


def _is_key(word: str, text: str) -> bool:
    if word.startswith(_MAKES):
        tail = max(word.replace("_", "-").split("-"), key=len)
        return len(tail) >= _SHORTEST and (sum(map(str.isdigit, tail)) > 2 or _is_random(tail))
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
    is_id = before.rstrip("\\\"': =").endswith(("id", "cursor"))
    is_labelled = any(label in before.replace("author", "") for label in _LABELS)
    return is_bot_token or after == "@" or (is_labelled and not is_id and not is_wordy(word))
