"""Skills in hooks. Each step leaves before importing more, when there is nothing to do."""

from __future__ import annotations

from holdover.cartridges.skills.places import Places
from holdover.journal import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.moment import Moment

_SIGNS_OF_LOADING = ("skills show", "SKILL.md")


def at_start(moment: Moment) -> None:
    """Offer the core skills, and an overview of those that the host cannot see."""
    places = Places(moment.workspace, ask_hosts=False)
    if folders := places.folders(moment.host):
        from holdover.assembly.skill_hooks import SkillHook

        with SkillHook(moment, places, folders) as hook:
            hook.introduce()


at_restore = at_subagent = at_start


def at_prompt(moment: Moment) -> None:
    """Load or suggest the skills that the prompt calls for."""
    places = Places(moment.workspace, ask_hosts=False)
    if moment.signal.prompt and (folders := places.folders(moment.host)):
        from holdover.assembly.skill_hooks import SkillHook

        with SkillHook(moment, places, folders) as hook:
            hook.route(moment.signal.prompt)


def at_tool(moment: Moment) -> None:
    """Hold back an edit until the skill that its rule demands is loaded, and note each loading."""
    call = moment.signal.call
    if call is None:
        return
    if call.action == events.EDIT:
        places = Places(moment.workspace, ask_hosts=False)
        if (rule_files := places.rule_files()) or places.globs:
            from holdover.assembly.skill_gate import guard_edits

            guard_edits(moment, call, places, rule_files)
    elif (
        call.action == events.SKILL
        or call.data.get("tool") == "load_skill"
        or any(sign in call.text for sign in _SIGNS_OF_LOADING)
    ):
        from holdover.assembly.skill_loads import note_loading

        note_loading(moment, call)
