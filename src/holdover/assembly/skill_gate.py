"""Skills at an edit: a `block` rule denies it until its skill is loaded, and others only speak."""

from __future__ import annotations

import os

from holdover.assembly.skill_notices import report_slow, rules_for_hook
from holdover.cartridges.routing.edits import Edit, is_exempt, is_triggered
from holdover.cartridges.routing.rules import BLOCK, WARN
from holdover.cartridges.targets import targets
from holdover.formats.patterns import PatternRunner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.assembly.skill_hooks import SkillHook
    from holdover.cartridges.routing.rules import Rule
    from holdover.cartridges.skills.places import Places
    from holdover.cartridges.skills.skill import Skill
    from holdover.journal.events import Event
    from holdover.moment import Moment

# An agent that has not loaded the skill by then is taken to be unable to.
_MOST_DENIALS = 3
_MOST_SUGGESTED = 3


def guard_edits(
    moment: Moment, call: Event, places: Places, rule_files: list[tuple[str, str | None]]
) -> None:
    """Apply the rules, and the skills' own file patterns, to the files that a call writes."""
    edits = _edits(moment, call)
    # The user's blocks are settled before a repository's files can use up the hook's time.
    own = rules_for_hook(moment, [file for file in rule_files if file[1] is None])
    _apply(moment, places, [rule for rule in own if rule.enforcement == BLOCK], edits, [])
    rules = rules_for_hook(moment, rule_files) if any(file[1] for file in rule_files) else own
    others = [rule for rule in rules if not (rule.is_users and rule.enforcement == BLOCK)]
    _apply(moment, places, others, edits, places.globs)


def _apply(
    moment: Moment, places: Places, rules: list[Rule], edits: list[Edit], globs: list[str]
) -> None:
    met = _rules_met(moment, rules, edits)
    if not met and not any(edit.is_among(globs) for edit in edits):
        return
    from holdover.assembly.skill_hooks import SkillHook

    with SkillHook(moment, places, places.folders(moment.host)) as hook:
        spoken = {}
        for rule, edit in met:
            skill = hook.catalogue.find(rule.skill, for_user=rule.is_users)
            if skill and rule.enforcement == BLOCK:
                _block(moment, hook, rule, skill, edit)
            elif skill:
                spoken[skill] = rule.enforcement
        for skill in hook.catalogue.skills("globs != ''") if globs else ():
            if any(edit.is_among(skill.triggers["file_patterns"]) for edit in edits):
                spoken.setdefault(skill, "")
        _speak(hook, spoken)


def _edits(moment: Moment, call: Event) -> list[Edit]:
    texts: dict[str, list[str]] = {path: [] for path in call.paths}
    for edit in call.data.get("edits", ()):
        texts.setdefault(edit["path"], []).append(edit["new"])
    folder = moment.signal.cwd or moment.signal.folder
    return [
        Edit(target, "\n".join(new))
        for path, new in texts.items()
        for target in targets(path, folder, moment.workspace.root)
    ]


def _rules_met(moment: Moment, rules: list[Rule], edits: list[Edit]) -> list[tuple[Rule, Edit]]:
    is_armed = any(rule.blocks_after_prompt for rule in rules) and _required(moment)
    runner, met = PatternRunner(), []
    for rule in rules:
        if rule.blocks_after_prompt:
            matching = (edit for edit in edits if is_armed and not is_exempt(rule, edit))
        else:
            matching = (edit for edit in edits if is_triggered(rule, edit, runner))
        if edit := next(matching, None):
            met.append((rule, edit))
    if runner.timed_out:
        report_slow(moment, runner.timed_out)
    return met


def _required(moment: Moment) -> list[str]:
    """A compaction takes the skill away, and not the request that required it."""
    from holdover.cartridges.skills import history

    return history.noted(moment.thread, history.REQUIRED, ever=True)


def _block(moment: Moment, hook: SkillHook, rule: Rule, skill: Skill, edit: Edit) -> None:
    from holdover.cartridges.skills import history

    thread = moment.thread
    if _is_dead_end(rule, skill, edit):
        return
    if history.is_loaded(thread, skill, ever=rule.is_once_a_session):
        return
    if rule.blocks_after_prompt and skill.name not in _required(moment):
        return
    if any(f"`{skill.name}`" in denial for denial in moment.denials):  # by a second rule
        return
    denials = history.noted(thread, history.DENIED).count(skill.name)
    if denials > _MOST_DENIALS:
        return
    # Before denying: where nothing can be recorded, the loading would not be either.
    history.note(thread, history.DENIED, skill.name)
    if denials < _MOST_DENIALS:
        moment.deny(_denial(hook, rule, skill, edit))
    else:
        moment.notify(f"Holdover let an edit through: the agent did not load {skill.name}.")
        moment.offer(hook.offers.text(skill, "full", 1))


def _is_dead_end(rule: Rule, skill: Skill, edit: Edit) -> bool:
    """The agent cannot load a manual skill, and must be able to mend the skill and its rule."""
    written, *own = map(os.path.realpath, (edit.target.absolute, skill.file.path, rule.file))
    return skill.is_manual or written in own


def _denial(hook: SkillHook, rule: Rule, skill: Skill, edit: Edit) -> str:
    from holdover.packing.packer import defuse

    whose = "The user's" if rule.is_users else "The repository's"
    message = rule.message.replace("{file_path}", edit.target.name)
    return defuse(
        f"{whose} rule requires the skill `{skill.name}` before {edit.target.name} is edited. "
        f"Load it {hook.offers.how_to_load(skill)}, then make the edit again."
        + (f"\nThe rule says: {message}" if message else "")
    )


def _speak(hook: SkillHook, enforcements: dict[Skill, str]) -> None:
    from holdover.cartridges.routing.matches import LOG, SUGGEST, Match

    for skill in [skill for skill in enforcements if not skill.is_manual][:_MOST_SUGGESTED]:
        match = Match(skill.name, skill)
        match.action = LOG if enforcements[skill] == WARN else SUGGEST
        hook.act_on(match)
