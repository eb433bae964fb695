"""Short, stable ids. They are stored and synced, so the hash must never change.

They need not be hard to forge, and `hashlib` is slow to import, so the hash is a polynomial.
"""

import os

_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
_PRIME = 0x9E3779B97F4A7C15F39CC0605CEDC883
_MIXER = 0xD6E8FEB86659FD93C2B2AE3D27D4EB4F
_SHIFTS = tuple(range(0, 5 * 13, 5))  # 13 characters of 5 bits
SHOWN_LENGTH = 7


def stable_id(*parts: str | bytes) -> str:
    """The same id for the same parts, on every machine."""
    data = b"\0".join(p if isinstance(p, bytes) else p.encode(errors="replace") for p in parts)
    value = int.from_bytes(b"\1" + data) % _PRIME
    for _ in range(2):
        value = (value ^ value >> 64) * _MIXER % _PRIME
    return "".join([_ALPHABET[value >> shift & 31] for shift in _SHIFTS])


def new_id() -> str:
    """An id that nothing else has."""
    return stable_id(os.urandom(16))


def short(full_id: str) -> str:
    """The prefix by which an id is shown."""
    return full_id[:SHOWN_LENGTH]


def prefix_range(prefix: str) -> tuple[str, str]:
    """Bounds for `id BETWEEN ? AND ?` that select every id with this prefix."""
    prefix = prefix.strip().strip("[]").lower().encode(errors="replace").decode()
    return prefix, prefix + "~"


def handoff_id(session: str) -> str:
    """The id of a session's handoff, on every machine and after every rebuild."""
    return stable_id("handoff", session)
