"""Telling what a person typed from what they pasted into the same message.

A paste is known by its delimiters, by the shape of its lines, or by the words that introduce it.
Prose with no such sign counts as typed, however long it is.
"""

import re
from collections.abc import Iterator
from itertools import islice

from holdover.text.machine_output import is_machine_line

Span = tuple[int, int]

OPENING_MARK, CLOSING_MARK = "[pasted]", "[end of paste]"

_FENCE = r"(?s)(`{3,}|~{3,}(?=\w*\r?\n)).*?(\1|\n``\s*\n|\Z)"
_ELEMENT = r"(?m)^ {0,3}<([A-Za-z][\w-]{0,40})(?: [^<>\n]{0,300})?>|<(pasted\w*)[^<>\n]{0,300}>"
_OWN_ELEMENTS = (
    *("rule", "instruction", "task", "require", "constraint", "goal", "criteria", "important"),
    *("guideline", "convention", "preference"),
)
_QUOTATION = r'"""[^"]*"""|(?<![^\s:(])"[^"\s][^"]*"(?!\w)|“[^“”]*”|«[^«»]*»|「[^「」]*」'
_QUOTED_WORDS = 15  # fewer are a name or a wording that the person chose
_REPORTING = r"(?:says?|said|writes|wrote|reads|commented|replied|posted|suggest(?:s|ed)|told me)"
_TEXTS = (
    r"(?:feedback|comments?|reviews?|findings?|suggestions?|reports?|reply|response|e-?mail|post"
    r"|message|ticket|article|doc(?:ument)?s?|readme|transcript|errors?|warnings?|logs?|output"
    r"|(?:stack ?)?trace)"
)
_SOURCE = (
    rf"(?i)(?<!\bi )(?<!\bwe )(?<!\bto )(?<!should )(?<!\bi'd )(?<!let's )\b{_REPORTING}\b"
    rf"(?: \S+){{0,4}}$|\bpast(?:ed|ing)\b"
    rf"|\b(?:got|received|getting|left|this|these|following|another"
    r"|here(?:'s| is| are) (?:the|an?))"
    rf"(?: (?!in |on |for |to |of |when |every |each |all )\w+){{0,2}} {_TEXTS}\b"
    rf"|\b{_TEXTS} (?:from|below|by)\b|^(?:\S+ )?(?:review(?:er)?(?: comments?)?|logs?)$"
)
_OWN = (
    r"(?i)\b(?:my|our) (?:\w+ )?(?:feedback|comments?|review|findings|suggestions?)\b"
    r"|\b(?:rules|instructions|conventions|always|never|from now on|remember)\b"
)
_PERSONAL = (
    r"(?i)\b(?:i|i'm|i've|me|my|we|let'?s|please|pls|(?:can|could|would|do) you)\b"
    r"|\?\s*$"
)
# A title, a label of a few capitalised words, and a body: how tools lay out a finding.
_CARD = (
    r"(?m)^[^\n]{15,150}[^\s.:?!](?:\r?\n){2}"
    r"\W{0,4}(?:[A-Z]\w+:? ){1,2}[A-Z]\w+\W{0,3}\n\r?\n(?=.{150})"
)
_LIST_ITEM = r"(?:[-*]|\d+[.)]) \w"
# It has a value in its middle, or was copied with the host's prompt sign.
_SENTENCE = r"(?:[A-Za-z']+ ){2,}\{.*\},?(?: [a-z']+){2}|❯ [A-Z][a-z']*(?: [A-Za-z']+){3}"
_SPEAKER = r"(?m)^[#* ]*(?:User|Assistant|Human|Agent)\b[#\d* ]*:"
_DESCRIBES = ("The ", "This ", "These ", "There ", "When ", "If ", "All ", "Using ")
_RECOMMENDS = (
    r"(?:[.\n]\s*C|, c)onsider \w+ing\b|[.\n]\s*Alternatively, |\bSuggested (?:fix|change)"
)
_COMMANDS = r"\b(?:Always|Never|Do not|Don't|Remember)\b"
_SHORTEST_REVIEW = 250  # characters
_LONGEST_INTRODUCTION = 200  # characters
_LONGEST_REMARK = 300
_LONGEST_TYPED = 40_000
_MOST_COLONS = 100


def typed_parts(message: str) -> list[str]:
    """The stretches of a message that the person wrote, in order, each as it is in the message."""
    parts = (message[start:end].strip() for start, end in _between(_pastes(message), len(message)))
    return [part for part in parts if part]


def typed_text(message: str) -> str:
    """A message without what was pasted into it."""
    return "\n".join(typed_parts(message))


def marked(message: str) -> str:
    """A whole message, with a mark on each side of what was pasted."""
    pieces, reached = [], 0
    for start, end in _pastes(message):
        paste = message[start:end].rstrip()
        gap = "\n" if "\n" in paste else " "
        pieces += [message[reached:start], OPENING_MARK, gap, paste, gap, CLOSING_MARK]
        reached = start + len(paste)
    return "".join([*pieces, message[reached:]])


def marked_excerpt(excerpt: str, message: str) -> str:
    """An excerpt of a message, with a warning if some of its words were pasted."""
    typed = typed_text(message)
    pasted = set(message.split()) - set(typed.split())
    return excerpt if pasted.isdisjoint(excerpt.split()) else f"(with pasted text) {excerpt}"


def _pastes(message: str) -> list[Span]:
    if len(message) < _SHORTEST_REVIEW and not any(mark in message for mark in '\n:`"<>“«「{'):
        return []  # as most messages are, which spares a hook compiling the patterns
    spans: list[Span] = []
    for find in _FINDERS:
        for start, end in list(_between(spans, len(message))):
            spans += [(start + a, start + b) for a, b in find(message[start:end]) if a < b]
        spans.sort()
    merged: list[Span] = []
    for start, end in spans:
        if merged and not message[merged[-1][1] : start].strip():
            merged[-1] = merged[-1][0], end
        elif message[start:end].strip():
            merged.append((start, end))
    return merged


def _between(spans: list[Span], length: int) -> Iterator[Span]:
    edges = [0, *(edge for span in spans for edge in span), length]
    return zip(edges[::2], edges[1::2], strict=True)


def _fences(text: str) -> Iterator[Span]:
    for found in re.finditer(_FENCE, text) if "```" in text or "~~~" in text else ():
        yield found.start(), found.end() if found[2] else _closing_remark(text, found.start())


def _dialogue(text: str) -> Iterator[Span]:
    """A conversation that is copied with its speakers' labels."""
    labels = list(re.finditer(_SPEAKER, text))
    if len(labels) > 2 and "```" not in text[: labels[0].start()]:
        yield labels[0].start(), _closing_remark(text, labels[-1].end())


def _elements(text: str) -> Iterator[Span]:
    reached, unclosed = 0, set()
    for found in re.finditer(_ELEMENT, text) if "</" in text else ():
        name = found[1] or found[2]
        is_own = any(word in name.lower() for word in _OWN_ELEMENTS)
        if found.start() < reached or is_own or name in unclosed:
            continue
        if (end := text.find(f"</{name}", found.end())) < 0:
            unclosed.add(name)
        else:
            reached = text.find(">", end) + 1 or len(text)
            yield found.start(), reached


def _middle(text: str) -> Iterator[Span]:
    """Nobody types this much, and a hook has no time to read it."""
    if len(text) > _LONGEST_TYPED:
        yield _LONGEST_TYPED // 2, len(text) - _LONGEST_TYPED // 2


def _cards(text: str) -> Iterator[Span]:
    if text.count("\n") > 3 and (found := re.search(_CARD, text)):
        lead, colon, _ = found[0].partition("\n")[0].partition(": ")
        start = found.start() + (len(lead + colon) if colon else 0)
        yield start, _closing_remark(text, found.end())


def _reviews(text: str) -> Iterator[Span]:
    """A review comment by itself: it describes, then recommends, and speaks of nobody."""
    if len(text) >= _SHORTEST_REVIEW and text.lstrip().startswith(_DESCRIBES):
        end = _closing_remark(text, 0)
        body = text[:end]
        is_impersonal = not re.search(_PERSONAL, body) and not re.search(_COMMANDS, body)
        if is_impersonal and re.search(_RECOMMENDS, body):
            yield len(text) - len(text.lstrip()), end


def _introduced(text: str) -> Iterator[Span]:
    """What follows words such as "the reviewer wrote:", up to the person's closing remark."""
    for colon in islice(re.finditer(r":(?:\s+|$)", text), _MOST_COLONS):
        before = text[max(0, colon.start() - _LONGEST_INTRODUCTION) : colon.start()]
        lead = before.rpartition("\n")[2].rpartition(". ")[2].strip()
        if _names_source(lead) and not is_machine_line(lead):
            start = colon.end()
            if quoted := re.compile(_QUOTATION).match(text, start):
                yield quoted.span()
                continue
            line = text[start : start + _LONGEST_REMARK].partition("\n")[0]
            goes_on = "\n" not in colon[0] and line[:1].islower() and _is_remark(line)
            if not goes_on and not line.startswith(">"):  # a block quotation shows its own end
                yield start, _closing_remark(text, start)
                return


def _names_source(lead: str) -> bool:
    return bool(re.search(_SOURCE, lead)) and not re.search(_OWN, lead)


def _closing_remark(text: str, start: int) -> int:
    """Where the person speaks again after a paste that has no closing delimiter."""
    end = len(text.rstrip())
    while (cut := text.rfind("\n", start, end)) > start:
        line, above = text[cut + 1 : end], text[start:cut].rstrip()
        is_apart = text.count("\n", start + len(above), cut + 1) > 1
        is_last = not text[end:].strip()
        is_brief = is_last and is_apart and len(line) < _LONGEST_REMARK / 3 and line[0].isalpha()
        if not (_is_remark(line) or (is_brief and line[0].islower())) or is_machine_line(line):
            break
        end = start + len(above)
    return end


def _is_remark(line: str) -> bool:
    """Whether a line beside a paste sounds like the person."""
    return not line.startswith(("  ", "\t")) and bool(re.search(_PERSONAL, line[:_LONGEST_REMARK]))


def _output(text: str) -> Iterator[Span]:
    """Runs of lines that a program wrote, with the plainer lines among them."""
    run: Span | None = None
    for found in re.finditer(r"(?m)^.+$", text):
        line = found[0]
        if line.isspace():
            continue
        if line.lstrip().startswith(">") and not run:
            yield found.span()
        elif is_machine_line(line) and not re.match(_SENTENCE, line[:_LONGEST_REMARK]):
            run = run[0] if run else found.start() + _lead_in(line), found.end()
        elif run and line.startswith(("  ", "\t")) and not re.match(_LIST_ITEM, line.lstrip()):
            run = run[0], found.end()
        elif run and (_is_remark(line) or _opens_prose(text, found.start())):
            yield run
            run = None
    if run:
        yield run


def _opens_prose(text: str, start: int) -> bool:
    """Whether a list's item begins here, or a sentence after an empty line."""
    line = text[start : start + _LONGEST_REMARK]
    is_apart = text[max(0, start - 4) : start].replace("\r", "").endswith("\n\n")
    is_sentence = is_apart and re.match(r"(?:[\w',]+ ){3}", line)
    return bool(is_sentence or re.match(_LIST_ITEM, line.lstrip()))


def _lead_in(line: str) -> int:
    """The length of the words with which a person begins a line of output."""
    found = re.match(r"(?:[^\W\d][\w',.]* ){2,40}[\w']+: ", line)
    return found.end() if found else 0


def _quotations(text: str) -> Iterator[Span]:
    for found in re.finditer(_QUOTATION, text):
        lead = text[max(0, found.start() - 60) : found.start()].rstrip(" ,")
        is_reported = found[0].count(" ") > 2 and re.search(rf"\b{_REPORTING}$", lead)
        if is_reported or len(found[0].split()) >= _QUOTED_WORDS:
            yield found.span()


# Each looks only at what those before it left.
_FINDERS = (
    *(_dialogue, _fences, _elements, _middle),
    *(_cards, _introduced, _reviews, _output, _quotations),
)
