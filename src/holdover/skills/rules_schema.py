"""The shape of skill-rules.json. The published JSON Schema is generated from these models."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel


class _Model(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, use_attribute_docstrings=True)


class PromptTriggers(_Model):
    """What in a prompt calls for the skill."""

    keywords: list[str] = []
    """Words or phrases. They match whole words, in any word form and despite a typo."""
    intent_patterns: list[str] = []
    """Regular expressions, matched without case and on word boundaries."""
    negative_patterns: list[str] = []
    """Regular expressions that rule the skill out."""
    keyword_exclusions: list[str] = []
    """Words or phrases that rule the skill out."""


class FileTriggers(_Model):
    """Which edits call for the skill."""

    path_patterns: list[str] = []
    """Globs, relative to the project's root."""
    path_exclusions: list[str] = []
    """Globs of files that never match."""
    content_patterns: list[str] = []
    """Regular expressions, of which one must be in the file or in the text being written."""
    create_only: bool = False
    """Match only a file that does not exist yet."""


class SkipConditions(_Model):
    """When the rule stands aside."""

    session_skill_used: bool = False
    """Once loaded, do not block again in this session, even after a compaction."""
    file_markers: list[str] = []
    """Text that exempts a file that already holds it."""
    env_override: str = ""
    """An environment variable that switches the rule off."""


class Rule(_Model):
    """When one skill applies, and how firmly."""

    type: Literal["guardrail", "domain", "workflow", "process", "exploration"] = "domain"
    """Among equal matches a guardrail comes first."""
    enforcement: Literal["block", "suggest", "warn"] = "suggest"
    """`block` denies edits until the skill is loaded, `suggest` offers it, `warn` only logs."""
    priority: Literal["critical", "high", "medium", "low"] = "medium"
    """Raises or lowers the confidence of a match a little."""
    description: str = ""
    """A note for people."""
    always_active: bool = False
    """Treat the skill as a core skill."""
    prompt_triggers: PromptTriggers = Field(default_factory=PromptTriggers)
    file_triggers: FileTriggers = Field(default_factory=FileTriggers)
    block_message: str = ""
    """Shown to the agent with a denial. `{file_path}` stands for the file."""
    skip_conditions: SkipConditions = Field(default_factory=SkipConditions)


class SkillRules(_Model):
    """Rules that route prompts and edits to skills."""

    version: str = "1.0"
    """The version of this file, for its authors."""
    skills: dict[str, Rule]
    """A rule for each skill, by the skill's name."""


def json_schema() -> dict[str, Any]:
    """The JSON Schema of skill-rules.json."""
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **SkillRules.model_json_schema()}
