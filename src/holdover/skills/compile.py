"""Writing a skill's renderings into its file, each with its size and the content's hash."""

import io
import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from holdover.formats.files import read_text
from holdover.formats.front_matter import end_of_keys
from holdover.packing.tokens import count_tokens
from holdover.skills.model import MODES
from holdover.skills.parse import compile_skill, read_source
from holdover.skills.renderings import authored, renderings_of, stale_modes
from holdover.skills.source import SkillSource
from holdover.store.errors import HoldoverError
from holdover.store.files import write_atomically

# The key with its indented lines, and the comments and blank lines between those.
_BLOCK = re.compile(r"(?mi)^renderings *:.*\n(?:(?:(?:#.*)?\n)*[ \t].*\n)*")
_BOM = "\ufeff"


def write_renderings(path: str, within: str | None = None) -> bool:
    """Store the renderings, keeping the author's and every other line; say if the file changed."""
    source = read_source(read_text(path, within), path)
    compile_skill(source)
    target = Path(path).resolve()
    before = target.read_bytes().decode()
    after = with_renderings(before.replace("\r\n", "\n"), source)
    after = after.replace("\n", "\r\n") if "\r\n" in before else after
    content = after.encode()
    _check_same_skill(source, content)
    if after != before:
        _replace(target, content)
    return after != before


def with_renderings(text: str, source: SkillSource) -> str:
    """A skill's text with its renderings written in."""
    if text.startswith(_BOM):
        return _BOM + with_renderings(text.lstrip(_BOM), source)
    end = end_of_keys(text) if source.is_markdown else len(text)
    if end is None:
        return f"---\n{_block('', source)}---\n{text}"
    keys = text[:end].removesuffix("\n") + "\n"
    old = _BLOCK.search(keys)
    start, stop = old.span() if old else (len(keys), len(keys))
    return keys[:start] + _block(keys[start:stop], source) + keys[stop:] + text[end:]


def _block(old: str, source: SkillSource) -> str:
    yaml, stream = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 4096
    try:
        block = yaml.load(old) or {"renderings": None}
    except YAMLError as error:
        raise _refusal(source, "its `renderings` are not valid YAML") from error
    key = next(iter(block))
    if not isinstance(block[key], dict):
        block[key] = {}
    own, texts = authored(source), renderings_of(source)
    for mode in MODES:
        # The body of a SKILL.md is its full rendering already.
        if mode in own or not (source.is_markdown and mode == "full"):
            entry = _entry(block[key].get(mode), texts[mode], mode in own)
            entry["source_hash"] = DoubleQuotedScalarString(source.content_hash())
            block[key][mode] = entry
    yaml.dump(block, stream)
    return stream.getvalue()


def _entry(old: Any, text: str, is_authored: bool) -> Any:
    if is_authored and isinstance(old, dict):
        old["tokens"] = count_tokens(text)
        return old
    entry = {"tokens": count_tokens(text), "content": LiteralScalarString(text + "\n")}
    return entry if is_authored else {"compiled": True, **entry}


def _check_same_skill(source: SkillSource, content: bytes) -> None:
    with io.TextIOWrapper(io.BytesIO(content), "utf-8-sig") as stream:
        written = read_source(stream.read(), source.document.file)
    if stale_modes(written) or renderings_of(written) != renderings_of(source):
        raise _refusal(source, "it would read differently afterwards")
    if len(written.document.faults) > len(source.document.faults):
        raise _refusal(source, "its layout has no room for `renderings`")


def _refusal(source: SkillSource, cause: str) -> HoldoverError:
    path = source.document.file
    return HoldoverError(f"{path} was left alone, as {cause}; mend what `holdover check` reports")


def _replace(target: Path, content: bytes) -> None:
    try:
        write_atomically(str(target), content)
    except OSError as error:
        cause = f"{target} cannot be written ({error.strerror})"
        raise HoldoverError(f"{cause}; check its permissions") from error
