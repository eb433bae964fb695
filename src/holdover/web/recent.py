"""What a run remembers between two requests. It is kept in memory only."""

import secrets
import threading
from typing import Generic, TypeVar

Value = TypeVar("Value")

_MOST_KEPT = 100


class Recent(Generic[Value]):
    """The last few values, by key."""

    def __init__(self) -> None:
        self._values: dict[str, Value] = {}
        self._lock = threading.Lock()

    def add(self, value: Value, key: str = "") -> str:
        """Keep a value under a key, or else a new one, and return the key."""
        key = key or secrets.token_urlsafe(9)
        with self._lock:
            self._values[key] = value
            if len(self._values) > _MOST_KEPT:
                del self._values[next(iter(self._values))]
        return key

    def get(self, key: str) -> Value | None:
        """The value, unless newer ones have pushed it out."""
        return self._values.get(key)
