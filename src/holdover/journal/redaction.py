"""Taking secrets out of text before it is stored. Hashes and UUIDs are left alone."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REDACTED = "[redacted]"

# Compiling a pattern costs a hook more than running it, so each has cues that must occur first.
# Where a pattern has a group, that is the part to keep.
_TOKEN_START = r"(?<![A-Za-z0-9])"
_SHAPES = (
    (("sk-",), _TOKEN_START + r"sk-(?=[\w-]{0,200}[A-Z\d])[\w-]{20,}"),
    (("k_live_", "k_test_", "whsec_"), r"(?:[sr]k_(?:live|test)|whsec)_\w{16,}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"(?:gh[pousr]|github_pat)_\w{20,}"),
    (("glpat-", "pypi-ag", "xapp-", "xox"), r"(?:glpat-|pypi-Ag|xapp-|xox[a-z]-)[\w-]{10,}"),
    (("npm_", "hf_", "gsk_", "_api_", "_v1_"), r"\b(?:npm|hf|gsk|lin_api|dop_v1)_[A-Za-z\d]{30,}"),
    (("akia", "asia"), _TOKEN_START + r"A[KS]IA[A-Z0-9]{16}\b"),
    (("aiza", "ya29.", "gocspx-"), r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    (("sg.",), r"\bSG\.[\w-]{16,}\.[\w-]{16,}"),
    (("eyj",), r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    (("hooks.slack.", "/webhooks/"), r"(hooks\.slack\.com/\w+/|/api/webhooks/)[\w/-]{20,}"),
    (("://",), r"(://[^\s/:@]{0,200}:)(?![$<{\[])[^\s/]{1,200}(?=@[\w\[])"),
    (("bearer ",), r"(?i)(\bbearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{12,}=*"),
    (
        ("authorization",),
        r"""(?i)(authorization["']?: *["']?(?:basic|token|bearer) )[\w.+/=-]{8,}""",
    ),
    (("cookie:",), r"(?i)(cookie: *)[\w-]+=[^\n'\"]{12,}"),
    (("curl ",), r"""((?: -u| --user) ["']?[\w.@-]+:)(?![$\d])[^\s"']+"""),
    (("mysql",), r"(\bmysql\w* [^\n]{0,200}?(?<= )-p)[^\s$]{4,}"),
)
_SECRET_WORDS = ("passw", "passphrase", "pwd", "_pass", "secret", "token", "key", "credential")
_ASSIGNMENT = (
    r"(?i)(passw(?:or)?d|passphrase|_pwd|_pass|secret|token|credentials?"
    r"|(?:api|access|secret|private|account|signing|encryption|master|license)[_ -]?key|_key)"
    r"""(\\?["']?[ \t]*(?:=>|:=|[=:]| is )[ \t]*| )(\\?["'`]?)([^\s"'`\\,;&]{4,})"""
)
_PRIVATE_KEY = (
    r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
    r"(?:.{0,20000}?-----END [A-Z ]*-----|[\w\s+/=\\:,-]*)"
)
_KEY_FILES = {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "credentials", "credentials.json"}
_SECRET_FILES = _KEY_FILES | {".envrc", ".netrc", ".pgpass", ".npmrc", ".pypirc"}
_SECRET_ENDINGS = (".env", ".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", "-credentials")


def redact(text: str) -> str:
    """The text with each key, token and password replaced, and safe to encode."""
    if not text.isascii():  # JSON can carry half of a surrogate pair, which SQLite refuses
        text = text.encode(errors="replace").decode()
    text = without_private_keys(text).replace("\0", "")
    lowered = text.lower()
    for cues, pattern in _SHAPES:
        for cue in cues:
            if cue in lowered and (cue != "://" or "@" in text):
                text = re.sub(pattern, lambda found: "".join(found.groups()) + REDACTED, text)
                break
    if any(word in lowered for word in _SECRET_WORDS):
        text = re.sub(_ASSIGNMENT, _redact_assignment, text)
    return text


def redact_all(value: Any) -> Any:
    """A JSON value with every string in it redacted."""
    if isinstance(value, str):
        return redact(value)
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


def _redact_assignment(found: re.Match[str]) -> str:
    name, separator, quote, value = found.groups()
    if value[0] in "$<{[(%*" or not _is_secret(found, name.lower(), separator, quote, value):
        return found[0]
    return name + separator + quote + REDACTED


def _is_secret(found: re.Match[str], name: str, separator: str, quote: str, value: str) -> bool:
    """Tells `token = "a8Xk29…"` from `token = next_token()` and from prose about tokens."""
    value = value.rstrip(".)}]")
    mixed = any(c.isdigit() for c in value) and any(c.isalpha() for c in value)
    is_password = "pass" in name or name == "_pwd"
    if separator == " ":
        word = found.string[max(0, found.start() - 30) : found.start() + 1].split()[-1]
        return word.startswith("--") and value[:1] != "-" and (is_password or mixed)
    if not quote and ("(" in value or "[" in value):
        return False
    if name == "_key":
        return mixed and len(value) >= 20
    is_variable = separator == "=" and found[1].isupper() and not value.isdigit()
    if is_password:
        return mixed or is_variable or separator == "=" or (bool(quote) and separator != " is ")
    return (mixed and len(value) >= 8) or (is_variable and len(value) >= 8)
