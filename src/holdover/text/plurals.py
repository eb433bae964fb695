"""A count with its noun, in the singular or the plural."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 law" or "1,200 laws". `plural` is for a noun that takes more than an s."""
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"
