"""`constitution init`: a commented starter, or a draft from Markdown instruction files."""

import io
import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from holdover.constitution.load import repository_path
from holdover.constitution.propose import propose_check
from holdover.constitution.schema import is_glob, split_globs
from holdover.formats.document import Document
from holdover.formats.errors import WARNING, Fault
from holdover.formats.files import is_inside, read_named
from holdover.formats.front_matter import parse_front_matter
from holdover.formats.markdown import Block, Section, parse_sections
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

_PREFACE = """\
# A draft: read it before you commit it. Rules that say must, never or the like are hard. Each
# `check` was proposed from its rule's words, and `holdover constitution test` shows what it stops.
# A law without one is only told. Descriptions, tables and long code examples were left out.
"""
_EVERYTHING = {"*", "**", "**/*"}

_MODAL = re.compile(
    r"\b(must|shall|should|never|always(?!-)|do not|don['’]t|avoid|prefer|forbidden|prohibited"
    r"|mandatory|(is|are) (required|not allowed))\b",
    re.IGNORECASE,
)
_IMPERATIVE = re.compile(
    r"(^|: )\W*(add|adhere|apply|ask|check|commit|define|document|ensure|favou?r|follow|handle"
    r"|implement|include|keep|limit|maintain|make|no|only|place|put|read|run|test|treat|update|use"
    r"|validate|verify|write) ",
    re.IGNORECASE,
)
_RULE_HEADING = re.compile(
    r"\b(principle|rule|convention|guideline|standard|style|practice|constraint|requirement"
    r"|polic(y|ie))s?\b",
    re.IGNORECASE,
)
_NEGATIVE_HEADING = re.compile(
    r"^\W*(don['’]?ts?|do not|never)\W*$|\b(avoid|forbidden|prohibited|anti-?patterns?|not to)\b",
    re.IGNORECASE,
)
_BINDING = re.compile(
    r"\b(must|shall|never|always(?!-)|do not|don['’]t|non-negotiable|forbidden|prohibited|mandatory"
    r"|(is|are) (required|not allowed|banned))\b|^\W*(no (?!need)|ask\b.* before )",
    re.IGNORECASE,
)
_HEDGED = re.compile(
    r"\b(should|prefer\w*|try (not )?to|ideally|usually|generally|(if|when|where)(ever)? possible"
    r"|(not|n['’]t) (always|need|have to))\b",
    re.IGNORECASE,
)
_BINDING_HEADING = re.compile(r"\b(non-negotiable|mandatory)\b", re.IGNORECASE)
_RATIONALE = re.compile(r"(rationale|why|reason) ?: *", re.IGNORECASE)
_SHORT_LIST = 300


class Statement(NamedTuple):
    """A rule in its author's words. It is binding if it says must, never or the like."""

    text: str
    line: int
    heading: str
    is_binding: bool
    rationale: str


class Instructions(NamedTuple):
    """The rules of one instruction file, and the globs that limit them."""

    file: str
    statements: list[Statement]
    globs: list[str]
    faults: list[Fault]


def create(workspace: Workspace, originals: list[Path]) -> tuple[Path, list[Fault]]:
    """Write a starter, or a draft from instruction files. An existing file is never replaced."""
    path, name = Path(repository_path(workspace)), Path(workspace.root).name
    if path.exists() or path.is_symlink():
        raise HoldoverError(f"{path} exists already; edit it, or move it away first")
    if not is_inside(path, workspace.root):
        raise HoldoverError(f"{path.parent} links out of the repository; make it a real folder")
    files = [file for original in originals for file in _files(original)]
    read = [read_instructions(read_named(file, workspace.root), str(file)) for file in files]
    faults = [fault for instructions in read for fault in instructions.faults]
    if originals and not any(instructions.statements for instructions in read):
        reason = faults[0] if faults else f"{originals[0]} has no Markdown files; name a file"
        raise HoldoverError(f"There are no rules to convert: {reason}")
    text = draft(name, read, workspace.root) if originals else starter(name)
    path.parent.mkdir(exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)
    return path, faults


def starter(name: str) -> str:
    """A valid constitution with no laws, whose comments show how to write them."""
    text = resources.files(__package__).joinpath("starter.yaml").read_text(encoding="utf-8")
    return text.replace("NAME", json.dumps(name, ensure_ascii=False))


def read_instructions(text: str, file: str) -> Instructions:
    """Read a spec-kit constitution, CLAUDE.md, AGENTS.md or a Cursor rule."""
    header, body, body_line = parse_front_matter(text, file)
    found = statements(parse_sections(body, body_line))
    # Cursor's own format has bare globs, so YAML's objection to them is no fault of the author's.
    glob_lines = {header.line((key,)) for key in ("globs", "glob") if key in header.data}
    faults = [fault for fault in header.faults if fault.line not in glob_lines]
    for line, content in enumerate(body.split("\n"), body_line):
        if re.fullmatch(r"@\S+\.\w+\s*", content):
            cause = f"the import `{content.strip()}` is not followed"
            faults.append(Fault(file, line, WARNING, cause, "convert that file too"))
    if not found:
        faults.append(Fault(file, 1, WARNING, "no rules were found", "write them as a list"))
    return Instructions(file, found, _globs(header), faults)


def draft(name: str, sources: list[Instructions], root: str) -> str:
    """A constitution with a law for each distinct rule, naming the line that it came from."""
    laws: dict[tuple[str, ...], dict[str, Any]] = {}
    numbers: Counter[str] = Counter()
    for source in sources:
        for statement in source.statements:
            if (key := (statement.text.casefold(), *source.globs)) not in laws:
                topic = _slug(statement.heading) or _slug(os.path.basename(source.file)) or "law"
                numbers[topic] += 1
                laws[key] = {"id": f"{topic}.{numbers[topic]}", **_law(statement, source, root)}
    return _PREFACE + _dump({"name": name, "version": "0.1.0", "laws": list(laws.values())})


def statements(sections: list[Section]) -> list[Statement]:
    """The rules of a page. In one with no English wording of a rule, every list item counts."""
    found = [rule for section in sections for rule in _rules(section, takes_any_item=False)]
    return found or [rule for section in sections for rule in _rules(section, takes_any_item=True)]


def plain(markdown: str) -> str:
    """One line without bold marks or a check box. Code spans are left alone."""
    text = re.sub(r"(`[^`]*`)|(?<![/*])\*\*(?![/*])", lambda match: match[1] or "", markdown)
    return re.sub(r"^\[[ xX]\] ", "", " ".join(text.split()))


def _files(original: Path) -> list[Path]:
    if not original.is_dir():
        return [original]
    return sorted(file for file in original.rglob("*") if file.suffix.lower() in (".md", ".mdc"))


def _globs(header: Document) -> list[str]:
    written = header.data.get("globs") or header.data.get("glob") or header.data.get("paths") or []
    entries = written if isinstance(written, list) else split_globs(str(written))
    globs = [glob for entry in entries if (glob := str(entry).strip().strip("'\""))]
    if header.data.get("alwaysApply") is True or _EVERYTHING & set(globs):
        return []
    return [glob if is_glob(glob) else f"**/{glob}" for glob in globs]


def _law(statement: Statement, source: Instructions, root: str) -> dict[str, Any]:
    file = os.path.abspath(source.file)
    inside = file.removeprefix(os.path.join(root, ""))
    shown = os.path.basename(file) if inside == file else inside.replace(os.sep, "/")
    fields = {
        "rule": statement.text,
        "strength": "hard" if statement.is_binding else "soft",
        "applies_to": list(source.globs),
        "rationale": statement.rationale,
        "provenance": [f"{shown}:{statement.line}"],
        "check": propose_check(statement.text),
    }
    return {key: value for key, value in fields.items() if value}


def _slug(heading: str) -> str:
    unnumbered = re.sub(r"^\W*([IVX]+|\d+(\.\d+)*)[.):] |\(.*", "", heading)
    return "-".join(re.findall(r"[^\W_]+", unnumbered.lower())[:3])


def _dump(data: dict[str, Any]) -> str:
    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 10_000
    stream = io.StringIO()
    yaml.dump(data, stream)
    return stream.getvalue()


def _rules(section: Section, takes_any_item: bool) -> Iterator[Statement]:
    title = plain(section.title)
    is_negative = bool(_NEGATIVE_HEADING.search(title))
    is_for_rules = any(map(_RULE_HEADING.search, (title, *section.parents[1:][-1:])))
    passages = list(_passages(section.blocks))
    reasons = [text[found.end() :] for text, _ in passages if (found := _RATIONALE.match(text))]
    for text, block in passages:
        is_listed = block.kind == "item" and (takes_any_item or is_for_rules or is_negative)
        is_rule = is_listed or _MODAL.search(text) or _IMPERATIVE.search(text)
        is_label = _is_lead_in_only(text) or _is_heading(text, block)
        if is_rule and not _RATIONALE.match(text) and not is_label:
            # Under "Avoid", the item "Global state" means the opposite without its heading.
            rule = f"{title.rstrip(':')}: {text}" if is_negative else text
            is_binding = bool(_BINDING_HEADING.search(title)) or _is_binding(rule)
            yield Statement(rule, block.line, title, is_binding, "".join(reasons[:1]))


def _is_binding(rule: str) -> bool:
    sentences = re.split(r"(?<=[.!?;]) ", re.sub("`[^`]*`", "code", rule))
    return any(_BINDING.search(one) and not _HEDGED.search(one) for one in sentences)


def _is_heading(text: str, block: Block) -> bool:
    """A bold line that only names a topic, or a link in a table of contents."""
    if re.fullmatch(r"\[[^\]]*\]\(#[^)]*\)", text):
        return True
    is_bold = re.fullmatch(r"\*\*[^*]+\*\*:?", block.text.strip()) and text == plain(block.text)
    is_topic = text.endswith(":") or len(text.split()) < 3 or not _MODAL.search(text)
    return bool(is_bold) and is_topic and not text.endswith((".", "!")) and "`" not in text


def _is_lead_in_only(text: str) -> bool:
    return text.endswith(":") and not _MODAL.search(text)


def _passages(blocks: list[Block]) -> Iterator[tuple[str, Block]]:
    """Each block as a text that stands alone: a lead-in stays with what it introduces."""
    index = 0
    while index < len(blocks):
        block, text = blocks[index], plain(blocks[index].text)
        below = _introduced(block, blocks[index + 1 : index + 100])
        index += 1 + len(below)
        if block.kind == "code":
            continue
        parts = list(_passages(below))
        lead = text.rstrip(":.")
        if below and below[0].kind == "code":
            yield f"{lead}: `{below[0].text.strip()}`", block
        elif not parts:
            yield text, block
        elif sum(len(part) for part, _ in parts) <= _SHORT_LIST:
            joined = "; ".join(part.rstrip(".;") for part, _ in parts)
            yield f"{lead}: {joined}", block._replace(kind="item")
        elif text.endswith(":") or len(text) < _SHORT_LIST // 4:
            yield from ((f"{lead}: {part}", inner) for part, inner in parts)
        else:
            yield from [(text, block), *parts]


def _introduced(block: Block, following: list[Block]) -> list[Block]:
    is_lead_in = block.kind != "code" and plain(block.text).endswith(":")
    if is_lead_in and following and following[0].kind == "code":
        return following[:1] if "\n" not in following[0].text else []
    if not is_lead_in and block.kind != "item":
        return []
    end = next((at for at, other in enumerate(following) if other.depth <= block.depth), None)
    return following[:end]
