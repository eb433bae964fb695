"""Recognising the names that secrets go by, in any case and with any words around them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# The kinds of name, from the one that may have any value to those that need a telling one.
PASSWORD, SECRET, TOKEN, VAGUE, LOGIN = "password", "secret", "token", "vague", "login"
DOUBTFUL = "doubtful"  # of a password or of something else, which only the value tells
_KINDS = {
    **dict.fromkeys(("password", "passwd", "passwort", "passphrase", "passcode"), PASSWORD),
    **dict.fromkeys(("pass", "pwd", "pw", "psk", "pin", "kennwort", "passe", "senha"), PASSWORD),
    **dict.fromkeys(("contraseña", "пароль", "密码", "パスワード", "비밀번호"), PASSWORD),
    **dict.fromkeys(("token", "bearer", "pat", "токен", "ключ", "密钥", "令牌"), TOKEN),
    **dict.fromkeys(("key", "session", "sessionid", "sessid", "sid", "cookie", "sig"), VAGUE),
    **dict.fromkeys(("signature", "authorization", "salt"), VAGUE),
    **dict.fromkeys(("login", "auth", "credential", "cred", "log", "sign", "account"), LOGIN),
    **dict.fromkeys(("user", "username", "authenticate"), LOGIN),
    "secret": SECRET,
}
_PLURALS = {f"{word}s": word for word in ("password", "secret", "key", "credential", "cred")}
# These also count at the end of a word, as in DBPASS and bindpw.
_GLUED = ("password", "passwd", "secret", "token", "pass", "pwd", "pw", "key", "sessid")
_OF_SECRET_KEYS = (
    *("api", "access", "secret", "private", "account", "signing", "encryption", "master", "app"),
    *("license", "auth", "client", "subscription", "service", "admin", "shared", "hmac"),
    *("jwt", "aes"),
)
_OF_OPEN_KEYS = ("public", "pub", "cache", "idempotency", "primary", "foreign")
_ENDING_IN_PASS = ("bypass", "compass", "surpass", "minipass", "askpass")
_NOT_OF_PASSWORDS = ("first", "second", "last", "one", "single", "render", "by", "ask")
# After a name, these make it the name of something about the secret.
_ATTRIBUTES = {
    *("file", "path", "dir", "url", "uri", "name", "id", "ids", "type", "length", "len", "count"),
    *("field", "env", "var", "label", "error", "hint", "policy", "regex", "pattern", "prefix"),
    *("stdin", "usage", "limit", "ttl", "expiry", "at", "ref", "arn", "header", "endpoint", "rate"),
    *("mode", "method", "format", "input", "prompt", "message", "reset", "through", "fail"),
    *("size", "strength", "mismatch", "placeholder", "title", "description", "help", "issuer"),
    *("audience", "scope", "version", "kind", "algorithm", "hasher", "status", "selector", "class"),
    *("min", "max", "encryption", "column", "address"),
}
# These may as well say whose secret it is.
_ATTRIBUTES_OR_OWNERS = {"provider", "backend", "storage", "source"}
_LONGEST_NAME = 60
_NEAR = 160  # characters
_ODD = frozenset("0123456789!@#$%^&+")
_IN_NAMES = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-ñÑ"


class Name(NamedTuple):
    """A secret-like name, and where it is in a text."""

    kind: str
    start: int
    end: int


def names_in(text: str, cues: list[int]) -> Iterator[Name]:
    """The names that may have a value. `cues` are the places, in order, at which one may be."""
    end = 0
    for cue in cues:
        if cue < end:
            continue
        start = cue - _name_length(text[max(end, cue - _LONGEST_NAME) : cue][::-1])
        end = cue + (_name_length(text[cue : cue + _LONGEST_NAME]) or _foreign_length(text, cue))
        if (kind := _kind_of(text[start:end])) and _may_have_value(text, kind, start, end):
            yield Name(kind, start, end)


def _may_have_value(text: str, kind: str, start: int, end: int) -> bool:
    """Most texts that speak of tokens or users give none, and are spared the costly patterns."""
    after = text[end : end + _NEAR]
    following = after.lstrip("\\\"'`*] ")[:1]
    name = text[start:end]
    qualifier = text[max(0, start - _LONGEST_NAME) : start].lower().rstrip(" ")
    if kind == VAGUE and qualifier.endswith(_OF_OPEN_KEYS):
        return False
    if kind in (PASSWORD, SECRET):
        if not (following.isalpha() or following in (".", "", ")")) or name.isupper():
            return True
        if name[0] == "-" or (kind == PASSWORD and (" is " in after[:60] or " to " in after[:60])):
            return True
    elif (kind == TOKEN and after.startswith(("=", '" {'))) or (kind == LOGIN and "(" in after[:4]):
        return True
    is_common = name.lower().endswith(("user", "username", "auth", "log", "sign"))
    reach = 4 if (kind == VAGUE and name != "key") or (is_common and after[:3] != " in") else 12
    words = after.split(maxsplit=reach)[:reach]
    if kind not in (VAGUE, LOGIN):
        words += text[max(0, start - _NEAR // 2) : start].split()[-5:-1]
    shortest = 16 if kind == VAGUE or (kind == TOKEN and following.isalpha()) else 6
    shortest = min(shortest, 12) if name.isupper() else shortest
    return "value" in after[:20].lower() or any(
        len(word) >= shortest and _is_odd(word) for word in words
    )


def _is_odd(word: str) -> bool:
    """Whether a word may be no word of a language, no number and no path."""
    if _ODD.isdisjoint(word):
        return len(word) > 20 and word[1:-1].isalnum()
    return word.lower() != word.upper() and not (word.count("/") > 2 and "." in word)


def _name_length(text: str) -> int:
    return len(text) - len(text.lstrip(_IN_NAMES))


def _foreign_length(text: str, cue: int) -> int:
    """Some languages leave no space after a word."""
    following = text[cue : cue + 6].lower()
    return next((len(word) for word in _KINDS if following.startswith(word)), 1)


@lru_cache(maxsize=1024)
def _kind_of(name: str) -> str:
    words = _words_of(name)
    kind = _kind_by_words(name, words)
    is_doubtful = kind in (PASSWORD, SECRET, TOKEN) and words[-1] in _ATTRIBUTES_OR_OWNERS
    return DOUBTFUL if is_doubtful else kind


def _kind_by_words(name: str, words: list[str]) -> str:
    for at in reversed(range(len(words))):
        word = words[at] if words[at] in _KINDS else _PLURALS.get(words[at], "")
        word = word if word in _KINDS else next(filter(words[at].endswith, _GLUED), "")
        if words[at] in _ATTRIBUTES:
            return ""
        if not word:
            continue
        qualifier, kind = "".join(words[: at + 1]).rpartition(word)[0], _KINDS[word]
        is_last = at == len(words) - 1
        if word == "key" and qualifier.endswith(_OF_SECRET_KEYS):
            return SECRET
        if word == "key" and qualifier.endswith(_OF_OPEN_KEYS):
            return ""
        if word in ("pass", "pin", "passe") and not (is_last or name.isupper()):
            return ""
        if word == "pass" and _is_another_pass(words[: at + 1]):
            return DOUBTFUL if name.isupper() else ""
        if name in ("PWD", "OLDPWD") or (kind == LOGIN and not is_last):
            return VAGUE
        return kind
    return ""


def _is_another_pass(words: list[str]) -> bool:
    """By whole words: `PHONE_PASS` only ends like `ONE_PASS`."""
    qualifier = words[-1].removesuffix("pass") or "".join(words[-2:-1])
    return words[-1] in _ENDING_IN_PASS or qualifier in _NOT_OF_PASSWORDS


def _words_of(name: str) -> list[str]:
    """`DBPassword_2` is `db` and `password`."""
    letters = [
        " " + letter
        if letter.isupper() and (name[at - 1].islower() or name[at + 1 : at + 2].islower())
        else letter
        if letter.isalpha()
        else " "
        for at, letter in enumerate(name)
    ]
    return "".join(letters).lower().split()
