"""Whether a text sounds like something that was settled, or changed, and not just talked about."""

_FIRM = (
    " must ", " never ", " always ", " do not ", " don't ", " decided", " decision", " agreed",
    " settled", " rule", " policy", " convention", " deliberate", " intentional", " on purpose",
    " require", " forbid", " banned", " from now on", " going forward",
    "必须", "不要", "禁止", "决定", "必ず", "決定",
)  # fmt: skip
_REVISING = (
    " amend", " supersed", " revis", " revert", " revers", " overrul", " overturn", " withdraw",
    " correction", " no longer", " any more", " anymore", " from now on", " going forward",
    " change of plan", " changed our mind", " changed my mind", " scrap ", " after all",
    " replaces ", " is now ", " are now ", " new rule", " new policy", " exception to ",
    " we said", " we decided", " we agreed", " earlier decision", " previous decision",
    " raise ", " lower ", " relax", " loosen", " tighten", " switch ", " instead of ",
    "改为", "改成", "不再", "更正", "変更", "訂正",
)  # fmt: skip


def firmness(text: str) -> int:
    """How many times the text lays something down."""
    return sum(map(_plain(text).count, _FIRM))


def revises(text: str) -> bool:
    """Whether the text says that something is no longer as it was."""
    plain = _plain(text)
    return any(cue in plain for cue in _REVISING)


def _plain(text: str) -> str:
    return " " + text.lower().replace("\n", " ").replace("’", "'")
