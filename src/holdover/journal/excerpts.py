"""The part of a tool's output that the journal keeps."""

import re

from holdover.journal.redaction import redact, without_private_keys

LIMIT = 2_000  # bytes
WITHHELD = "[not stored: it may hold the content of a secret file]"
_GAP = "\n[…]\n"
_MARGIN = 1_000  # redacted beyond each cut, so that no secret is split before it is recognised
_LONGEST_SCAN = 200_000
_SEPARATORS = str.maketrans("\"'`;|&<>()=*,:{}[]@", " " * 19)
_SECRET_FILES = {
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "credentials", "credentials.json", ".envrc"),
    *(".netrc", "_netrc", ".pgpass", ".npmrc", ".pypirc", ".my.cnf", ".htpasswd", ".dev.vars"),
    *(".credentials.json", "credentials.toml", "kubeconfig", ".vault-token", ".s3cfg", ".secrets"),
    *("secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml", ".flaskenv"),
}
_SECRET_ENDINGS = (
    *(".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", "-credentials"),
    *(".tfvars", "/.kube/config", "/.docker/config.json"),
)
_TEMPLATES = ("example", "sample", "template", ".dist")
# Lines that say what was made or what broke, wherever they are in a long output.
_TELLING_LINE = (
    r"(?m)^(?:\[\S+ (?:\(root-commit\) )?[0-9a-f]{7,}\] |https?://|(?:--- )?FAIL|ERROR |error[:\[])"
    r".{0,160}"
)


def excerpt(output: str, limit: int = LIMIT) -> str:
    """The output's start, its end and its telling lines, redacted and within the limit."""
    output = without_colours(without_private_keys(within_reach(output)))
    if ".env" in output:  # as a search prints it
        output = re.sub(
            r"(?m)(^|/)([\w-]{0,40}\.env[\w.-]{0,40}?(?::|-\d+-)).*", _withhold_line, output
        )
    if len(output) <= limit + 2 * _MARGIN:
        start = end = redact(output)
        if len(start.encode()) <= limit:
            return start
    else:
        start = redact(output[: limit // 3 + _MARGIN])
        end = redact(output[-limit - _MARGIN :])
    head = _first_bytes(start, limit // 3)
    distinctive = re.findall(_TELLING_LINE, output[len(head) : -limit // 3][:_LONGEST_SCAN])
    middle = _first_bytes(redact("\n".join(distinctive[:20])), limit // 4)
    kept = head + _GAP + (middle + _GAP if middle else "")
    return kept + end.encode()[len(kept.encode()) - limit :].decode(errors="ignore")


def within_reach(output: str) -> str:
    """As much of an output's start and end as a hook has time to look through."""
    if len(output) <= 3 * _LONGEST_SCAN:
        return output
    return output[:_LONGEST_SCAN] + _GAP + output[-_LONGEST_SCAN:]


def without_colours(output: str) -> str:
    """The output without a terminal's escape sequences."""
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", output) if "\x1b" in output else output


def names_secret_file(text: str) -> bool:
    """Whether a path or command names a file whose content must not be stored."""
    return bool(secret_files_in(text))


def secret_files_in(text: str) -> list[str]:
    """The paths of such files in a text."""
    words = text.replace('\\"', " ").translate(_SEPARATORS).split()
    return list(filter(_is_secret_file, words))


def _is_secret_file(path: str) -> bool:
    path = path.replace("\\", "/").lower()
    name = path.rpartition("/")[2]
    if name.startswith(("process.", "import.meta.")):
        return False
    if name.startswith((".env.", ".env-", ".env_", ".env?")) or (".env." in name and "/" in path):
        return not name.endswith(_TEMPLATES)
    path = path.removesuffix(".bak").removesuffix("~")
    return name in _SECRET_FILES or path.endswith(_SECRET_ENDINGS)


def _withhold_line(found: re.Match[str]) -> str:
    is_secret = _is_secret_file(found[2].rstrip(":-0123456789"))
    return found[1] + found[2] + WITHHELD if is_secret else found[0]


def _first_bytes(text: str, limit: int) -> str:
    return text.encode()[:limit].decode(errors="ignore")
