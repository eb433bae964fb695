"""The format of a constitution. The published JSON Schema is generated from these models."""

from __future__ import annotations

import re
import shlex
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from holdover.formats.regex_analysis import needles_of


def _as_text(value: Any) -> Any:
    """YAML takes `- Avoid: this` for a mapping and `1.2` for a number; the author meant text."""
    if isinstance(value, dict) and len(value) == 1:
        ((key, rest),) = value.items()
        if not isinstance(rest, dict | list):
            return f"{key}: {'' if rest is None else rest}".strip()
    if isinstance(value, bool | int | float):
        return str(value)
    if not isinstance(value, str):
        return value
    quoted = re.fullmatch("[“‘]([^“”‘’]*)[”’]", value.strip())  # as a word processor quotes
    return quoted[1] if quoted else value.strip()


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _as_word(value: Any) -> Any:
    return re.sub(r"[\s-]+", "_", value.strip().lower()) if isinstance(value, str) else value


def is_glob(entry: str) -> bool:
    """Whether an entry of `applies_to` names files, and not a topic such as `ui` or `ci/cd`."""
    has_extension = "/" in entry and "." in entry
    return (
        "*" in entry or has_extension or entry.endswith("/") or entry.startswith(("/", "~/", "!"))
    )


def split_globs(text: str) -> list[str]:
    """Split at the commas that are not within braces."""
    return re.split(r",(?![^{}]{0,200}\})", text)


def _as_globs(value: Any) -> Any:
    return split_globs(value) if isinstance(value, str) else _as_list(value)


def _runnable(pattern: str) -> str:
    needles_of(pattern)
    return pattern


Text = Annotated[str, BeforeValidator(_as_text)]
Filled = Annotated[str, Field(min_length=1), BeforeValidator(_as_text)]
Texts = Annotated[list[Text], BeforeValidator(_as_list, json_schema_input_type=list[str] | str)]
Glob = Annotated[Filled, AfterValidator(lambda glob: glob.replace("\\", "/"))]
Globs = Annotated[list[Glob], BeforeValidator(_as_globs, json_schema_input_type=list[str] | str)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        return tidy_keys(data)


def tidy_keys(data: Any) -> Any:
    """A mapping with its keys in snake case and without those that were left empty."""
    if not isinstance(data, dict):
        return data
    return {
        _as_word(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key)): value
        for key, value in data.items()
        if value is not None
    }


class Forbidden(BaseModel):
    """Text, matched as whole words in any letter case, or a regular expression."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    text: Filled | None = Field(None, description="Whole words, in any letter case and spacing.")
    regex: Annotated[str, Field(min_length=1), AfterValidator(_runnable)] | None = Field(
        None, description="Case-sensitive, up to 2,000 characters. Skipped if it runs for 0.1 s."
    )

    @model_validator(mode="after")
    def _has_one(self) -> Forbidden:
        if (self.text is None) == (self.regex is None):
            raise ValueError("it must be one thing; give either text or `regex`")
        return self


def _as_forbidden(value: Any) -> Any:
    def is_keyed(entry: Any) -> bool:
        # Near misses for `regex` are kept as keys, to be refused rather than matched as text.
        return isinstance(entry, dict) and bool({"text", "regex", "regexp", "pattern"} & set(entry))

    return [entry if is_keyed(entry) else {"text": entry} for entry in _as_list(value)]


ForbiddenList = Annotated[
    list[Forbidden],
    BeforeValidator(_as_forbidden, json_schema_input_type=list[str | Forbidden] | str | Forbidden),
]


def _runs_one_program(command: str) -> str:
    try:
        words = shlex.split(command)
    except ValueError:
        raise ValueError("a quote is not closed; close it") from None
    if not words or words[0][:1] in ("", "-") or {"|", "&&", "||", ";", ">"} & set(words):
        raise ValueError("it is not one program with its arguments; use `forbid_command` for text")
    return command


def _as_names(value: Any) -> Any:
    names = value.split(",") if isinstance(value, str) else _as_list(value)
    return [_as_word(name).replace("_", "-") if isinstance(name, str) else name for name in names]


Builtin = Literal[
    "force-push", "protected-branch", "skip-hooks", "amend", "discard-work", "package-manager"
]
Builtins = Annotated[
    list[Builtin], BeforeValidator(_as_names, json_schema_input_type=list[Builtin] | Builtin)
]
Runs = Annotated[
    list[Annotated[Filled, AfterValidator(_runs_one_program)]],
    BeforeValidator(_as_list, json_schema_input_type=list[str] | str),
]


class Check(_Part):
    """What a tool call may not do. A hard law denies the call; a soft law adds a note."""

    model_config = ConfigDict(extra="forbid")

    builtin: Builtins = Field([], description="Ready-made checks of shell commands.")
    branches: Globs = Field([], description="For `protected-branch`, besides main and master.")
    ask: bool = Field(False, description="Ask the user instead, where the host can.")
    forbid_run: Runs = Field([], description="Programs, with arguments, that may not run.")
    forbid_command: ForbiddenList = Field([], description="Not in a shell command.")
    forbid_text: ForbiddenList = Field([], description="Not in the text that an edit adds.")
    forbid_paths: Globs = Field([], description="Files that may not be written, in any worktree.")
    only_paths: Globs = Field(
        [],
        description="The only files that may be written. List outside folders too: `~/.claude/`.",
    )


class Law(_Part):
    """One rule."""

    id: Filled = Field(description="A short name, which a denial quotes.")
    rule: Filled = Field(description="The rule, as the agent is told it.")
    strength: Annotated[Literal["hard", "soft"], BeforeValidator(_as_word)]
    applies_to: Globs = Field([], description="Topics, or globs that limit the law to some files.")
    rationale: Text = Field("", description="Why. The agent is told with a denial.")
    provenance: Texts = Field([], description="The decisions or documents that it came from.")
    last_verified: Text = ""
    check: Check | None = None


class NorthStar(_Part):
    """What the project is for."""

    statement: Text = ""
    primary_user_job: Text = ""
    tone: Text = ""


class Pattern(_Part):
    """A way of doing something that has worked."""

    id: Text = ""
    pattern: Filled
    when: Text = ""
    value: Text = ""
    examples: Any = None
    provenance: Texts = []


class ConflictPolicy(_Part):
    """What yields when rules disagree or room is short."""

    order: Texts = Field([], description="From the most important kind of rule to the least.")
    tie_break: Annotated[
        Literal["newer_version_wins", "stricter_wins", "ask_user"] | None, BeforeValidator(_as_word)
    ] = None


def _under(key: str, shape: type) -> BeforeValidator:
    return BeforeValidator(lambda value: {key: value} if isinstance(value, shape) else value)


class Constitution(_Part):
    """The laws, constraints and patterns that an agent follows in a project."""

    project_id: Text = ""
    name: Text = ""
    version: Text = ""
    updated_at: Text = ""
    north_star: Annotated[NorthStar, _under("statement", str)] | None = None
    laws: list[Law] = []
    constraints: Annotated[dict[str, Any], _under("do_not", list)] = Field(
        {}, description="Named groups, such as `do_not`, `accessibility` and `performance`."
    )
    patterns_top: list[Annotated[Pattern, _under("pattern", str)]] = []
    deciding_axes: Texts = Field([], description="Trade-offs, such as: Clear beats clever.")
    conflict_policy: ConflictPolicy | None = None


def json_schema() -> dict[str, Any]:
    """The schema that editors can check a constitution with."""
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **Constitution.model_json_schema(), "required": ["laws"]}
