"""Noticing that a tool call loads a skill."""

from __future__ import annotations

import json
import re

from holdover.assembly.skill_hooks import SkillHook
from holdover.cartridges.skills import history
from holdover.cartridges.skills.places import Places
from holdover.journal import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.moment import Moment

_SHOWN = r"""\bskills show +(?:--json +|--mode[ =]\w+ +)*["']?([\w.:/@+-]+)"""
_READ = r"""\b(?:cat|sed|head|nl|less|Get-Content)\b[^|;&>\n]*?[\\/]([^\\/\s]+)[\\/]SKILL\.md"""
_LONGEST_COMMAND = 2000


def note_loading(moment: Moment, call: events.Event) -> None:
    """Record the skills that the call is about to bring into the context."""
    if names := _names_in(call):
        places = Places(moment.workspace, ask_hosts=False)
        with SkillHook(moment, places, places.folders(moment.host)) as hook:
            for file in filter(None, map(hook.catalogue.file_named, names)):
                history.note(moment.thread, history.LOADED, file.name)


def _names_in(call: events.Event) -> list[str]:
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
