"""Skills at the tool gate: a `block` rule denies an edit until its skill is loaded.

The host's skill tool, a typed `/NAME`, `load_skill`, `skills show`, reading the SKILL.md and being
given its whole text all count as loading. A block does nothing if the skill is missing or only the
user may call it, and never covers the skill's own file or the rule's.
"""

import json
import os
import re

from holdover.formats.globs import targets
from holdover.formats.regex import PatternRunner
from holdover.hook_context import Denial, HookContext, Notice, Results
from holdover.journal import events
from holdover.journal.events import Event
from holdover.packing.packer import defuse
from holdover.skills import history
from holdover.skills.discovery import Places
from holdover.skills.file_triggers import Edit, is_exempt, is_triggered
from holdover.skills.hook_catalog import HookCatalog
from holdover.skills.matches import LOG, SUGGEST, Match
from holdover.skills.model import BLOCK, WARN, Rule, Skill, SourceFile
from holdover.skills.notices import report_rule_faults, report_slow, rules_for_hook

# An agent that has not loaded the skill by then is taken to be unable to.
_MOST_DENIALS = 3
_MOST_SUGGESTED = 3
_SHOWN = r"""\bskills show +(?:--json +|--mode[ =]\w+ +)*["']?([\w.:/@+-]+)"""
_READ = r"""\b(?:cat|sed|head|nl|less|Get-Content)\b[^|;&>\n]*?[\\/]([^\\/\s]+)[\\/]SKILL\.md"""
_SIGNS_OF_LOADING = ("skills show", "SKILL.md")
_LONGEST_COMMAND = 2000


def enforce_skill_rules(ctx: HookContext) -> Results:
    """Hold back an edit until the skill that its rule demands is loaded, and note each loading."""
    call = ctx.event.call
    if call is None:
        return
    if call.action == events.EDIT:
        places = Places(ctx.workspace, ask_hosts=False)
        if (rule_files := places.rule_files()) or places.globs:
            yield from _guard_edits(ctx, call, places, rule_files)
    elif (
        call.action == events.SKILL
        or call.data.get("tool") == "load_skill"
        or any(sign in call.text for sign in _SIGNS_OF_LOADING)
    ):
        yield from _note_loading(ctx, call)


def _guard_edits(
    ctx: HookContext, call: Event, places: Places, rule_files: list[SourceFile]
) -> Results:
    """Apply the rules, and the skills' own file patterns, to the files that a call writes."""
    edits = _edits(ctx, call)
    # The user's blocks are settled before a repository's files can use up the hook's time.
    own = rules_for_hook(ctx, [file for file in rule_files if not file.within])
    yield from report_rule_faults(ctx, own)
    yield from _apply(
        ctx, places, [rule for rule in own.in_force if rule.enforcement == BLOCK], edits, []
    )
    rules = own
    if any(file.within for file in rule_files):
        rules = rules_for_hook(ctx, rule_files)
        yield from report_rule_faults(ctx, rules)
    others = [rule for rule in rules.in_force if not (rule.is_users and rule.enforcement == BLOCK)]
    yield from _apply(ctx, places, others, edits, places.globs)


def _note_loading(ctx: HookContext, call: Event) -> Results:
    """Record the skills that the call is about to bring into the context."""
    if names := _names_in(call):
        places = Places(ctx.workspace, ask_hosts=False)
        with HookCatalog(ctx, places, places.folders(ctx.host)) as skills:
            yield from skills.report_changes()
            for file in filter(None, map(skills.catalog.file_named, names)):
                history.note(ctx.thread, history.LOADED, file.name)


def _apply(
    ctx: HookContext, places: Places, rules: list[Rule], edits: list[Edit], globs: list[str]
) -> Results:
    runner = PatternRunner()
    met = _rules_met(ctx, rules, edits, runner)
    yield from report_slow(ctx, runner.timed_out)
    if not met and not any(edit.is_among(globs) for edit in edits):
        return
    with HookCatalog(ctx, places, places.folders(ctx.host)) as skills:
        yield from skills.report_changes()
        suggested = {}
        for rule, edit in met:
            skill = skills.catalog.find(rule.skill, for_user=rule.is_users)
            if skill and rule.enforcement == BLOCK:
                yield from _block(ctx, skills, rule, skill, edit)
            elif skill:
                suggested[skill] = rule.enforcement
        for skill in skills.catalog.skills("globs != ''") if globs else ():
            if any(edit.is_among(skill.triggers["file_patterns"]) for edit in edits):
                suggested.setdefault(skill, "")
        yield from _suggest(skills, suggested)


def _edits(ctx: HookContext, call: Event) -> list[Edit]:
    texts: dict[str, list[str]] = {path: [] for path in call.paths}
    for edit in call.data.get("edits", ()):
        texts.setdefault(edit["path"], []).append(edit["new"])
    folder = ctx.event.cwd or ctx.event.folder
    return [
        Edit(target, "\n".join(new))
        for path, new in texts.items()
        for target in targets(path, folder, ctx.workspace.root)
    ]


def _rules_met(
    ctx: HookContext, rules: list[Rule], edits: list[Edit], runner: PatternRunner
) -> list[tuple[Rule, Edit]]:
    is_armed = any(rule.blocks_after_prompt for rule in rules) and _required(ctx)
    met = []
    for rule in rules:
        if rule.blocks_after_prompt:
            matching = (edit for edit in edits if is_armed and not is_exempt(rule, edit))
        else:
            matching = (edit for edit in edits if is_triggered(rule, edit, runner))
        if edit := next(matching, None):
            met.append((rule, edit))
    return met


def _required(ctx: HookContext) -> list[str]:
    """A compaction takes the skill away, and not the request that required it."""
    return history.noted(ctx.thread, history.REQUIRED, ever=True)


def _block(ctx: HookContext, skills: HookCatalog, rule: Rule, skill: Skill, edit: Edit) -> Results:
    thread = ctx.thread
    if _is_dead_end(rule, skill, edit):
        return
    if history.is_loaded(thread, skill, ever=rule.is_once_a_session):
        return
    if rule.blocks_after_prompt and skill.name not in _required(ctx):
        return
    if any(f"`{skill.name}`" in denial for denial in ctx.texts(Denial)):  # by a second rule
        return
    denials = history.noted(thread, history.DENIED).count(skill.name)
    if denials > _MOST_DENIALS:
        return
    # Before denying: where nothing can be recorded, the loading would not be either.
    history.note(thread, history.DENIED, skill.name)
    if denials < _MOST_DENIALS:
        yield Denial(_denial(skills, rule, skill, edit))
    else:
        yield Notice(f"Holdover let an edit through: the agent did not load {skill.name}.")
        yield skills.offers.text(skill, "full", 1)


def _is_dead_end(rule: Rule, skill: Skill, edit: Edit) -> bool:
    """The agent cannot load a manual skill, and must be able to mend the skill and its rule."""
    written, *own = map(os.path.realpath, (edit.target.absolute, skill.file.path, rule.file))
    return skill.is_manual or written in own


def _denial(skills: HookCatalog, rule: Rule, skill: Skill, edit: Edit) -> str:
    whose = "The user's" if rule.is_users else "The repository's"
    message = rule.message.replace("{file_path}", edit.target.name)
    return defuse(
        f"{whose} rule requires the skill `{skill.name}` before {edit.target.name} is edited. "
        f"Load it {skills.offers.how_to_load(skill)}, then make the edit again."
        + (f"\nThe rule says: {message}" if message else "")
    )


def _suggest(skills: HookCatalog, enforcements: dict[Skill, str]) -> Results:
    for skill in [skill for skill in enforcements if not skill.is_manual][:_MOST_SUGGESTED]:
        match = Match(skill.name, skill)
        match.action = LOG if enforcements[skill] == WARN else SUGGEST
        yield from skills.act_on(match)


def _names_in(call: Event) -> list[str]:
    """One line of a skill is not the skill, so the minimal rendering does not count."""
    if call.action == events.SKILL:
        return [call.text]
    if call.action == events.READ:
        return call.text.replace("\\", "/").split("/")[-2:-1]
    if call.action == events.SHELL:
        command = call.text[:_LONGEST_COMMAND]
        shown = [] if re.search("--mode[ =]minimal", command) else re.findall(_SHOWN, command)
        return shown + re.findall(_READ, command)
    if call.data.get("tool") != "load_skill":
        return []
    arguments = json.loads(call.text)
    is_whole = isinstance(arguments, dict) and arguments.get("mode") != "minimal"
    return [str(arguments.get("name", ""))] if is_whole else []
