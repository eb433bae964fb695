"""The sync wire format. A field that is not named here neither leaves the machine nor enters it."""

import os
import time
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter

from holdover.handoffs.model import Fields
from holdover.journal.redaction import redact
from holdover.memory import model
from holdover.sync.links import Link
from holdover.text.similarity import fingerprint

MEMORY, HANDOFF = "memory", "handoff"
COLLEAGUE = "colleague "  # before a role's name, as the maker of a change

_AS_THEY_ARE = ("state", "type", "by", "supersedes", "superseded_by", "pinned", "tentative", "at")
_ACCOUNT = "The agent's account: "  # a context that quotes the journal
_UNTOLD = "The details stay on the machine where it was seen"


def _known_type(name: str) -> str:
    if name not in model.TYPES:
        raise ValueError("unknown type")
    return name


# Redaction can lengthen a text that was within its limit.
_Text = Annotated[str, Field(max_length=20_000), AfterValidator(lambda text: text and redact(text))]
_Short = Annotated[str, Field(max_length=1_000), AfterValidator(redact)]
_Id = Annotated[str, Field(pattern=r"^([0-9a-z]{13})?$")]
_Time = Annotated[float, Field(ge=0), AfterValidator(lambda at: min(at, time.time()))]
_Maker = Literal["user", "agent", "holdover"]


@dataclass(frozen=True)
class Access:
    """What a role exchanges of a project. The project '' holds memories for all projects.

    Its `repr` is stored: a change to that has every record compared again.
    """

    project: str
    role: str
    is_administrator: bool
    granted: bool
    personal: bool


@dataclass
class Change:
    """What is sent of one record, and the link that holds once the server has it.

    A version has a `body`, or a `snapshot` that is made into one only when it is sent or shown.
    """

    kind: str
    base: str
    link: Link
    versions: list[Fields]
    purged: bool = False

    def as_sent(self) -> Fields:
        """As the server's push() takes it."""
        whose = {"id": self.link.id, "owner": self.link.owner, "kind": self.kind}
        versions = [_with_body(one) for one in self.versions]
        return whose | {"base": self.base, "purged": self.purged, "versions": versions}


def _with_body(version: Fields) -> Fields:
    body = version.get("body") or body_of(version["snapshot"])
    return {name: version[name] for name in ("id", "shared", "about")} | {"body": body}


class About(BaseModel):
    """How a version came to be."""

    parent: _Id = ""
    change: str = Field("saved", pattern=r"^[a-z ]{1,30}$")
    by: _Maker = "user"
    at: _Time = 0.0


class Version(BaseModel):
    """A version from the server, which sets `sender` and `author`. Both are '' for this user."""

    id: _Id
    sender: str
    author: str
    shared: bool
    about: About
    body: Fields


_VERSIONS = TypeAdapter(list[Version])


class Remote(NamedTuple):
    """A record on the server. `owner` is '' for this user."""

    id: str
    owner: str
    kind: str
    head: str
    shared: bool
    purged: bool
    tick: int
    history: str

    def versions(self) -> list[Version]:
        """The versions that this user may see, with the one in force last."""
        return sorted(_VERSIONS.validate_json(self.history), key=lambda one: one.id == self.head)


class _Verification(BaseModel):
    status: Literal["verified", "partially_verified", "unverified", "needs_review"]
    evidence: list[
        Literal["test_passed", "test_failed", "code_review", "manual_check", "assumption"]
    ] = Field(max_length=100)
    factors: dict[Literal["code_exists", "tests_pass", "reviewed"], bool]


class _Memory(BaseModel):
    state: Literal["live", "superseded", "forgotten", "expired"]
    type: Annotated[str, AfterValidator(_known_type)]
    by: _Maker
    content: _Text
    context: _Text
    tags: list[_Short] = Field(max_length=20)
    files: list[_Short] = Field(max_length=200)
    stamps: list[Annotated[str, Field(max_length=40)]]
    verification: _Verification
    supersedes: _Id
    superseded_by: _Id
    pinned: bool
    tentative: bool
    at: _Time


def body_of(snapshot: Fields) -> Fields:
    """A memory without secrets, and without what quotes the journal or points into it."""
    files = {path: stamp for path, stamp in snapshot["files"].items() if is_inside(path)}
    grounds, context = snapshot["verification"], snapshot["context"]
    return {name: snapshot[name] for name in _AS_THEY_ARE} | {
        "content": redact(snapshot["content"]),
        "context": "" if not context or context.startswith(_ACCOUNT) else redact(context),
        "tags": [redact(tag) for tag in snapshot["tags"]],
        "files": [redact(path) for path in files],
        "stamps": list(files.values()),
        "verification": {
            "status": grounds["status"],
            "evidence": [proof["type"] for proof in grounds["evidence"][:100]],
            "factors": grounds["factors"],
        },
    }


def snapshot_of(version: Version, project: str, known: model.Memory | None) -> Fields:
    """The reverse, with what never left `known` put back. Raises ValueError for a bad version."""
    body = _Memory.model_validate(version.body)
    snapshot = {name: getattr(body, name) for name in (*_AS_THEY_ARE, "content", "context", "tags")}
    files = zip(body.files, body.stamps, strict=True)
    snapshot |= {
        "files": {path: stamp for path, stamp in files if is_inside(path)},
        "verification": model.verification(
            body.verification.status,
            [(kind, _UNTOLD) for kind in body.verification.evidence],
            **{str(name): holds for name, holds in body.verification.factors.items()},
        ),
        "author": version.author, "shared": version.shared, "project": project,
        "session": "", "source": "", "fingerprint": fingerprint(body.content),
    }  # fmt: skip
    if known and known.state != model.PURGED:
        sent = body_of(model.versioned_fields(known))
        snapshot |= {name: getattr(known, name) for name in ("project", "session", "source")}
        for name in ("context", "verification"):
            if sent[name] == version.body[name]:
                snapshot[name] = getattr(known, name)
        snapshot["files"] |= {path: s for path, s in known.files.items() if not is_inside(path)}
    return snapshot


def is_inside(path: str) -> bool:
    """Whether a path is the project's. Any other says something about one machine alone."""
    parts = path.replace("\\", "/").split("/")
    return bool(parts[0]) and not os.path.isabs(path) and ":" not in parts[0] and ".." not in parts
