"""A candidate for promotion, and its score."""

import re
from functools import cached_property

from holdover.memory import model
from holdover.promotion.occurrences import PROCEDURE, Occurrence
from holdover.promotion.wording import as_rule
from holdover.store.ids import short, stable_id

LAW, PATTERN, SKILL = "law", "pattern", "skill"
LEARNED = "learned-"
THRESHOLD = 5.0
_TACTICS = (model.WORKING_SOLUTION, model.ERROR_FIX, model.CODEBASE_PATTERN, model.FAILED_APPROACH)
_STEP_BREAK = (
    r"(?i)(?:^|\s)\(?\d{1,2}[.)]\s+|\s+(?:->|→)\s+"
    r"|[,;.]?\s+(?:and\s+)?(?:then|finally|after that),?\s+"
)
_FEWEST_STEPS = 3


class Candidate:
    """One idea with its evidence, oldest first. `conflict` tells of a law that says otherwise."""

    fixed_failure = False  # or prevented one
    contradicted_by = conflict = ""

    def __init__(self, evidence: list[Occurrence]) -> None:
        self.evidence = evidence
        self.id = candidate_id(evidence)
        self.occurrences = len({one.session for one in evidence})
        self.endorsed = any(one.by == model.USER for one in evidence)

    @property
    def score(self) -> float:
        """Repetition, +2 if the user endorsed it, +2 if it fixed a failure, -4 if contradicted."""
        repetition = 3.0 if self.occurrences >= 3 else 0.5 * self.occurrences
        bonuses = 2 * self.endorsed + 2 * self.fixed_failure
        return repetition + bonuses - 4 * bool(self.contradicted_by)

    @property
    def is_ready(self) -> bool:
        """Whether it can be promoted without a person choosing it."""
        return self.score >= THRESHOLD and not self.conflict

    @cached_property
    def best(self) -> Occurrence:
        """A lesson or the user's wording, where there is one: that which shares the most.

        A wording that has been corrected comes last, since words may have been taken out of it.
        """

        def merit(one: Occurrence) -> tuple[bool, bool, bool, int, float]:
            terms = one.stance.terms
            shared = sum(len(terms & other.stance.terms) for other in self.evidence[-20:])
            is_current = not (one.memory and one.memory.superseded_by)
            return (one.by == model.USER, is_current, one.claim != one.text, shared, -one.at)

        return max(self.evidence, key=merit)

    @cached_property
    def text(self) -> str:
        """What would be written. Assign to it to reword the candidate."""
        return self.proposed_text

    @property
    def is_reworded(self) -> bool:
        """Whether the user has chosen other words for it."""
        return self.text != self.proposed_text

    @property
    def proposed_text(self) -> str:
        """The wording that its evidence suggests."""
        memory = self.best.memory
        is_warning = memory and memory.type == model.FAILED_APPROACH and not self.endorsed
        return ("Did not work: " if is_warning else "") + as_rule(self.best.claim)

    @cached_property
    def kind(self) -> str:
        """LAW, PATTERN or SKILL. What an agent found can reach the threshold only as the latter."""
        best = self.best
        if best.steps:
            return SKILL if best.kind == PROCEDURE else PATTERN
        if len(split_steps(best.claim)[1]) >= _FEWEST_STEPS:
            return SKILL
        if best.memory and model.is_lesson(best.memory):
            return SKILL if best.memory.type == model.WORKING_SOLUTION else LAW
        is_tactic = best.memory and best.memory.type in _TACTICS
        return PATTERN if is_tactic or (self.fixed_failure and not self.endorsed) else LAW


def candidate_id(evidence: list[Occurrence]) -> str:
    """An idea's id comes from its first occurrence, so later ones do not change it."""
    return stable_id("candidate", evidence[0].key)


def entry_id(name: str) -> str:
    """The id of a promoted law or pattern in its constitution."""
    return f"{LEARNED}{short(name)}"


def split_steps(text: str) -> tuple[str, list[str]]:
    """What a procedure is for, where it says so, and its steps."""
    lead = re.match(r"(?i)(?:to|when|whenever|before|for) (?:`[^`]*`|[^`,:])+[,:]|[^`,:]+:\s", text)
    parts = re.split(_STEP_BREAK, text[lead.end() if lead else 0 :])
    steps = [re.sub(r"(?i)^(?:always )?first,? ", "", part.strip(" ,;.\n")) for part in parts]
    return lead[0].strip(" ,:\n") if lead else "", list(filter(None, steps))
