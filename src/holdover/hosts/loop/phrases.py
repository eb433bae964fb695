"""Wordings that betray a loss of history. The other signs of one need no language."""

from __future__ import annotations

import re

from holdover.hosts.loop.languages import INABILITY_AND_PAST

_PAST = r"(?:earlier|previous|prior|past|preceding|older|last|original)"
_TALK = r"(?:conversations?|discussions?|chats?|messages?|sessions?|exchanges?|context|turns)"
_HISTORY = (
    rf"(?:{_PAST} (?:parts? of (?:our|the|this) )?(?:{_TALK}|instructions)"
    r"|(?:conversation|chat|message) history"
    r"|(?:beginning|start) of (?:our|this|the) (?:conversation|chat)"
    r"|what (?:we|you) (?:were|had|have|just|discussed|talked|said|asked|told|decided|agreed)"
    rf"|{_TALK} (?:from|of) (?:before|earlier))"
)
_CANNOT = r"(?:do not|don't|cannot|can't|no longer|am unable to|'m unable to|am not able to)"
_AMNESIA = re.compile(
    rf"\bI ?(?:{_CANNOT} (?:\w+ ){{0,2}}(?:have|see|recall|remember|access|retain)"
    r"|have no|lack|(?:'ve|have|seem to have|may have)? ?lost|(?:am|'m) missing)"
    rf" (?:[\w']+ ){{0,6}}?{_HISTORY}"
    rf"|\b(?:my|our) (?:{_PAST} )?(?:context|memory|conversation|chat)(?: history| window)?"
    r" (?:was|has been|got|(?:seems|appears) to have been)"
    r" (?:reset|cleared|truncated|compacted|lost)"
    rf"|\bI ?(?:{_CANNOT} have (?:any|the)|have no|(?:'ve|have) lost(?: the)?)"
    r" (?:context|memory|recollection)(?:[.,]| (?:of|from) (?:our|that|this|it)\b)"
    rf"|\b{_HISTORY} (?:is|are) (?:not|no longer) (?:available|visible|accessible) to me\b"
    r"|\bremind me what we were\b"
    r"|\bthis (?:is|seems to be|appears to be) the (?:start|beginning) of our conversation",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"^\W*(?:summary|recap|story so far)\s*(?:[:>\]\n]|\*\*)"
    rf"|\b(?:summary|recap) of (?:\w+ ){{0,3}}(?:{_TALK}|work|progress|history)"
    r"[^.?\n]{0,40}[:\]\n]"
    r"|\b(?:conversation|context|chat|session|history)[ _-]summary\W{0,2}[:>\]\n]"
    rf"|\b(?:{_TALK}|history)\b[^.?\n]{{0,40}} (?:was|were|been)"
    r" (?:compacted|summari[sz]ed|condensed)"
    r"|\bcontinued from a previous (?:conversation|session)",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'(?s:```.*?```)|`[^`\n]*`|"[^"\n]*"|[“„«「][^“”»」\n]*[“”»」]|(?m:^>.*)')
_SENTENCE_END = re.compile(r"[.!?;:\n。！？；：]")


def admits_amnesia(reply: str) -> bool:
    """Whether a model says, in its own voice, that it lacks earlier context."""
    own_words = _QUOTED.sub("", reply[:1500]).replace("’", "'")
    return bool(_AMNESIA.search(own_words)) or any(
        re.search(past, sentence) and re.search(inability, sentence)
        for sentence in _SENTENCE_END.split(own_words.lower())
        for inability, past in INABILITY_AND_PAST.values()
    )


def is_summary(text: str) -> bool:
    """Whether a text presents itself as a summary of the conversation."""
    return bool(_SUMMARY.search(text[:300]))
