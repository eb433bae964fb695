"""The shape of a handoff. The published JSON Schema is generated from these models."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

State = Literal["planning", "implementing", "testing", "blocked", "complete"]
Outcome = Literal["SUCCEEDED", "PARTIAL_PLUS", "PARTIAL_MINUS", "FAILED", "UNKNOWN"]


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Evidence(_Model):
    """One reason to trust, or to doubt, the work."""

    type: Literal["test_passed", "test_failed", "code_review", "manual_check", "assumption"]
    description: str


class Verification(_Model):
    """How far the work has been checked."""

    status: Literal["verified", "partially_verified", "unverified", "needs_review"]
    evidence: list[Evidence] = []


class Handoff(_Model):
    """Where a piece of work stands, for whoever takes it up next."""

    id: str = Field("", pattern=r"^([0-9a-z]{13})?$")
    """Holdover's id for it, the same on every machine. Leave it out of a new file."""
    session_id: str = ""
    """The session that did the work."""
    timestamp: str = ""
    """When the work stopped, as an ISO 8601 date or time."""
    topic: str = ""
    """A title of a few words."""
    tags: list[str] = []
    task_summary: str = Field(min_length=1)
    """What the work is for, in a sentence or two."""
    last_request: str = ""
    """What the user asked last, where that is not the task itself."""
    last_answer: str = ""
    """What the agent said last. It is a claim, not evidence."""
    current_state: State
    outcome: Outcome = "UNKNOWN"
    instructions: list[str] = []
    """The user's standing instructions, in their words."""
    key_decisions: list[str] = []
    done: list[str] = []
    """What has been done, and must not be done twice."""
    blockers: list[str] = []
    open_questions: list[str] = []
    next_steps: list[str] = []
    files: list[str] = []
    """The files that matter most, relative to the project's root."""
    branch: str = ""
    commit: str = ""
    verification: Verification | None = None
    notes: str = ""
    """Anything else, in Markdown."""
    extra: dict[str, Any] = {}
    """Fields of another tool's handoff that have no exact equal here."""

    @field_validator("timestamp")
    @classmethod
    def _is_a_time(cls, value: str) -> str:
        if value and not is_time(value):
            raise ValueError(f"{value!r} is not a time; write it as 2026-01-31T17:00:00Z")
        return value

    def fields(self) -> dict[str, Any]:
        """Plain data in the order of a file, without what is empty."""
        return self.model_dump(exclude_defaults=True) | {"outcome": self.outcome}


def is_time(text: str) -> bool:
    """Whether the text is an ISO 8601 date or time."""
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return True
