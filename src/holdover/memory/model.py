"""What a memory is."""

from typing import Any

from holdover.store.ids import short
from holdover.text.dates import local_day

FAILED_APPROACH = "FAILED_APPROACH"
WORKING_SOLUTION = "WORKING_SOLUTION"
USER_PREFERENCE = "USER_PREFERENCE"
CODEBASE_PATTERN = "CODEBASE_PATTERN"
ARCHITECTURAL_DECISION = "ARCHITECTURAL_DECISION"
ERROR_FIX = "ERROR_FIX"
OPEN_THREAD = "OPEN_THREAD"
TYPES = (
    *(FAILED_APPROACH, WORKING_SOLUTION, USER_PREFERENCE, CODEBASE_PATTERN),
    *(ARCHITECTURAL_DECISION, ERROR_FIX, OPEN_THREAD),
)

LESSON = "holdover:lesson"  # the tag of a memory that a model drew from the user's quoted words

PROJECT_SCOPE, USER_SCOPE = "project", "user"
USER, AGENT, HOLDOVER = "user", "agent", "holdover"  # who made a memory, or a change
LIVE, SUPERSEDED, FORGOTTEN = "live", "superseded", "forgotten"
EXPIRED, PURGED = "expired", "purged"

VERIFIED, PARTIALLY_VERIFIED = "verified", "partially_verified"
UNVERIFIED, NEEDS_REVIEW = "unverified", "needs_review"
_MARKERS = {VERIFIED: "✓ VERIFIED", PARTIALLY_VERIFIED: "? INFERRED"}
_UNCERTAIN = "✗ UNCERTAIN"

# What a version records. Use and utility are statistics, and have no history.
VERSIONED = (
    *("state", "type", "content", "context", "tags", "files", "verification", "by", "author"),
    *("project", "session", "source", "supersedes", "superseded_by", "shared", "pinned", "at"),
    *("tentative", "fingerprint"),
)


class Memory:
    """One statement. `source` is the id of the event that it came from, if there is one."""

    id = version = fingerprint = ""
    state = LIVE
    scope = PROJECT_SCOPE
    author = ""  # a colleague's name; '' for this user
    project = session = source = ""
    supersedes = superseded_by = ""
    shared = False  # it may go to the team
    pinned = False  # it never expires
    tentative = False  # a rule given in one session, not said to last; it is not volunteered
    at = updated = used = 0.0
    utility = 0.0  # from -1 to 1

    def __init__(self, content: str, type: str, by: str, context: str = "") -> None:
        self.content, self.type, self.by, self.context = content, type, by, context
        self.tags: list[str] = []
        self.files: dict[str, str] = {}  # each path, and a stamp of what it held
        self.verification = verification(UNVERIFIED, [("assumption", "Nothing supports it")])

    @property
    def marker(self) -> str:
        """How far it can be trusted, as it is shown."""
        return _MARKERS.get(self.verification.get("status", ""), _UNCERTAIN)

    @property
    def is_users_word(self) -> bool:
        """Whether this user said it. Nothing else may be presented as an instruction."""
        return self.by == USER and not self.author

    @property
    def speaker(self) -> str:
        """Who it is shown as coming from."""
        return f"colleague {self.author}" if self.author else self.by

    def line(self, text: str, marker: str = "") -> str:
        """Some of its text, with where it came from."""
        day = local_day(self.at)
        return f"[{short(self.id)}] {day} {marker or self.marker} {self.speaker}: {text}"

    def __repr__(self) -> str:
        return f"<Memory {short(self.id)} {self.state} {self.type} {self.content[:60]!r}>"


def is_lesson(memory: Memory) -> bool:
    """Whether it is one of this user's lessons. An agent's or a colleague's tag makes none."""
    return LESSON in memory.tags and memory.by != AGENT and not memory.author


def versioned_fields(memory: Memory) -> dict[str, Any]:
    """What a version records of a memory."""
    return {name: getattr(memory, name) for name in VERSIONED}


def verification(
    status: str,
    evidence: list[tuple[str, str]],
    *,
    code_exists: bool = False,
    tests_pass: bool = False,
    reviewed: bool = False,
) -> dict[str, Any]:
    """A status with its grounds: each a test_passed, code_review, manual_check or assumption."""
    return {
        "status": status,
        "evidence": [{"type": kind, "description": about} for kind, about in evidence],
        "factors": {"code_exists": code_exists, "tests_pass": tests_pass, "reviewed": reviewed},
    }


def users_word() -> dict[str, Any]:
    """The verification of what the user said."""
    return verification(VERIFIED, [("manual_check", "The user said so")], reviewed=True)
