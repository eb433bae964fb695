"""Telling the user, once, that a constitution is not doing what they think."""

from __future__ import annotations

from holdover.cartridges.compiled import copy_name, read_copy, write_copy
from holdover.packing.items import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.cartridges.compiled import Compiled

_REMEMBERED = 50


def consequence(compiled: Compiled) -> str:
    """What a constitution's errors mean for its laws."""
    if compiled.is_outdated:
        return "Its last good version stays in force."
    return "Only its valid parts are in force." if compiled.data else "It is not in force."


def fault_notice(home: str, session: str, compiled: Compiled) -> str:
    """An error is told once a session, and a warning once for each version of the file."""
    errors = [fault for fault in compiled.faults if fault.is_error]
    if not is_news(home, compiled, session if errors else "warnings"):
        return ""
    fault = (errors or compiled.faults)[0]
    effect = f" {consequence(compiled)}" if errors else ""
    return f"Holdover: {clip(str(fault), 400)}.{effect} `holdover check` lists every fault."


def is_news(home: str, compiled: Compiled, topic: str) -> bool:
    """True the first time that a topic comes up for this version of a file."""
    name, mark = copy_name("told", compiled.path), f"{compiled.digest} {topic}"
    told = (read_copy(home, name) or {}).get("told", [])
    if mark not in told:
        write_copy(home, name, {"told": [*told[-_REMEMBERED:], mark]})
    return mark not in told
