"""Finding keys of any make: long random words, where their shape or their company tells."""

from __future__ import annotations

_SHORTEST = 20
_SHORTEST_UNLABELLED = 32  # the ids of objects, which must stay, are nearly all shorter
_REACH = 48  # characters between a label and its key
_MOST_WORDS = 500
_IN_WORDS = bytes(
    b if b < 128 and (chr(b).isalnum() or chr(b) in "_-+/") else 32 for b in range(256)
)
_LABELS = (
    *("key", "token", "secret", "pass", "pwd", "auth", "credential", "sig=", "signature", "login"),
    *(
        "hvs.",
        "dp.pt.",
        "clave",
        "chave",
        "clé",
        "schlüssel",
        "ключ",
        "токен",
        "密钥",
        "令牌",
        "キー",
    ),
)
_PUBLIC = ("sha1-", "sha256-", "sha384-", "sha512-", "toolu_", "call_", "msg_", "resp_")
_MAKES = (
    *("shpat_", "shpss_", "dapi", "doo_v1_", "sbp_", "PMAK-", "xkeysib-", "ATATT", "pat-na1-"),
    "AGE-SECRET-KEY-",
)


def keys_in(text: str) -> list[str]:
    """The words that are keys, the longest first. Hashes and UUIDs are in one case, and stay."""
    pieces = text.encode().translate(_IN_WORDS).split()
    if max(map(len, pieces), default=0) < _SHORTEST:
        return []
    words = {piece.decode() for piece in pieces if len(piece) >= _SHORTEST}
    telling = [word for word in words if word.startswith(_MAKES) or _is_random(word)]
    telling.sort(key=lambda word: (-len(word), word))
    return [word.lstrip("/") for word in telling[:_MOST_WORDS] if _is_key(word, text)]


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
