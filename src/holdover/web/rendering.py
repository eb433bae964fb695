"""Templates, and the filters that they use. Nothing here marks any text as safe."""

import re
import time
from datetime import datetime

from jinja2 import Environment, PackageLoader, StrictUndefined

from holdover.hosts.registry import HOSTS, load_host
from holdover.memory.model import is_lesson
from holdover.packing.items import clip
from holdover.store.ids import SHOWN_LENGTH, short
from holdover.text.markdown import prose
from holdover.text.plurals import counted
from holdover.text.terms import terms

_SHOWN_ID = re.compile(rf"(?<=\[)([0-9a-z]{{{SHOWN_LENGTH}}})(?=\])")
_FENCE = re.compile(r"(?m)^```[\w+-]*$")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_KINDS = {"prompt": "your message", "answer": "agent's message", "turn": "message"}


def render(template: str, **values: object) -> str:
    """A template, filled in."""
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def _date(when: float | datetime, pattern: str = "%Y-%m-%d") -> str:
    seconds = when.timestamp() if isinstance(when, datetime) else when
    return time.strftime(pattern, time.localtime(seconds))


def _duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 60:
        return f"{minutes} min" if minutes > 0 else "under a minute"
    return f"{minutes // 60} h {minutes % 60} min" if minutes < 2880 else f"{minutes // 1440} days"


def _marked(text: str, question: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is a word of the question in some form."""
    sought = set(terms(question))
    return [(piece, not sought.isdisjoint(terms(piece))) for piece in re.split(r"(\w+)", text)]


_TEMPLATES = Environment(
    loader=PackageLoader("holdover.web"), autoescape=True, undefined=StrictUndefined,
    trim_blocks=True, lstrip_blocks=True, auto_reload=False,
)  # fmt: skip
_TEMPLATES.filters |= {
    "clip": clip,
    "short": short,
    "prose": prose,
    "marked": _marked,
    "date": _date,
    "iso_date": lambda text: _date(datetime.fromisoformat(text)),
    "minute": lambda when: _date(when, "%Y-%m-%d %H:%M"),
    "duration": _duration,
    "counted": counted,
    "number": "{:,}".format,
    "thousands": lambda count: f"{count / 1000:,.0f}k" if count >= 1000 else f"{count:.0f}",
    "kind": lambda name: _KINDS.get(name, name),
    "label": lambda name: name.replace("_", " ").capitalize(),
    "host": lambda name: load_host(name).title if name in HOSTS else name,
    "around_ids": _SHOWN_ID.split,  # every second part is an id
    "around_code": _FENCE.split,  # every second part is a block of code
    "around_spans": _CODE_SPAN.split,  # every second part is code within a line
}
_TEMPLATES.tests["lesson"] = is_lesson
