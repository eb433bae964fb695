"""Printing results. Stored text is printed plainly, never as markup or terminal codes."""

import json
import re
import sys
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

# The groups in `holdover --help`, in their order.
PANELS = ("Set-up", "Continuity", "Memory", "Rules and skills", "Data")
SET_UP, CONTINUITY, MEMORY, CARTRIDGES, DATA = PANELS


def say(text: str = "", *, aside: bool = False) -> None:
    """Print text that may have come from anywhere. An aside goes to stderr."""
    print(printable(text), file=sys.stderr if aside else sys.stdout)


def printable(text: str) -> str:
    """The text without the characters that control a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def print_json(value: object) -> None:
    """Print a result for programs."""
    text = json.dumps(value, indent=2, ensure_ascii=False, default=str)
    print(re.sub(r"[\x7f-\x9f]", lambda found: f"\\u{ord(found[0]):04x}", text))
