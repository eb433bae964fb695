"""The next steps and the open question at the end of an agent's answer."""

import re

from holdover.text.markdown import plain
from holdover.text.sentences import sentences

_ENDING = 500  # characters
_AHEAD = (
    r"(?i)(?:the |my |suggested |recommended )?(?:next(?: steps?| up)?|remaining(?: \w+)?|to[ -]?do"
    r"|still (?:to do|open|needed)|left to do|what(?:'s| is) left|what remains|follow[ -]ups?"
    r"|próximos? pasos?|próximos? passos?|prochaines? étapes?|nächster? schritte?"
    r"|далее|下一步|次の\w+)"
)
_PROMISE = (
    r"(?i)^next\b|\b(?:next,? (?:i|we)\b|next step (?:is|would)|still (?:needs?|to do|missing)\b"
    r"|(?<!nothing )(?:left|remains?|yet) to (?:do|be)\b|not (?:yet )?(?:done|implemented|finished)"
    r"|(?:half|partly) done|(?:i|we)(?:['’]ll| will) [^.;]{1,80} next\W*$)"
)
_ITEM = r"\s*(?:[-*•]|\d+[.)])\s+(?:\[ \] )?(.+)"


def announced_steps(answer: str) -> list[str]:
    """The list under a heading such as "Next steps", or else the sentences that promise one."""
    lines = [line for line in plain(answer).splitlines() if line.strip()]
    for number, line in enumerate(lines):
        label, _, rest = line.strip("#- ").replace("：", ":").partition(":")
        if len(label) < 30 and re.fullmatch(_AHEAD, label.strip()):
            steps = [rest.strip()] if rest.strip() else _listed(lines[number + 1 :])
            if steps and not steps[0].lower().startswith(("none", "nothing")):
                return steps
    ending = sentences(plain(answer)[-_ENDING:])
    return [s for s in ending if not s.endswith("?") and re.search(_PROMISE, s)][:2]


def closing_question(answer: str) -> str:
    """The question that the answer ends on, if it does."""
    ending = sentences(plain(answer)[-_ENDING:])[-3:]
    return next((s for s in reversed(ending) if s.endswith(("?", "？"))), "")


def _listed(lines: list[str]) -> list[str]:
    steps = []
    for line in lines:
        if item := re.match(_ITEM, line):
            steps.append(item[1].strip())
        elif not line[0].isspace():
            break
    return steps
