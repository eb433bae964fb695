"""What `holdover check` says of handoffs, ledgers, plans, notes and reports."""

from holdover.formats.errors import WARNING, Fault
from holdover.handoffs import discovery
from holdover.handoffs.outline import Outline
from holdover.handoffs.read import read_handoff
from holdover.session.report_shapes import check_report


def check_file(path: str, text: str) -> tuple[str, list[Fault]] | None:
    """A file's kind and faults, or None if it is of none of these kinds."""
    kind = discovery.kind_of(path, text)
    if kind == discovery.HANDOFF:
        return kind, read_handoff(path, text).faults
    if kind == discovery.LEDGER:
        return kind, _ledger_faults(path, text)
    is_prose = path.lower().endswith((".md", ".markdown", ".txt"))
    is_open = kind != discovery.MEMORY and is_prose and not discovery.is_other_kind(path)
    if is_open and (report := check_report(path, text)):
        shape, faults = report
        if not kind:
            return f"{shape} report", faults
        if shape == "planning":  # a plan on disk is indexed whatever it lacks
            return discovery.PLAN, [Fault(path, f.line, WARNING, f.cause, f.cure) for f in faults]
    return (kind, []) if kind else None


def _ledger_faults(path: str, text: str) -> list[Fault]:
    if Outline(text).entries("goal"):
        return []
    return [Fault(path, 1, WARNING, "it states no goal", "write one under `## Goal`")]
