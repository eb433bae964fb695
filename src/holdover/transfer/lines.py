"""Reading a JSON Lines file to import."""

from collections.abc import Generator
from pathlib import Path

from holdover.formats.errors import FormatError


def numbered_lines(path: Path) -> Generator[tuple[int, str]]:
    """The lines that are not blank, of a UTF-8 file of any size."""
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                text = line.decode("utf-8-sig")
            except UnicodeDecodeError as error:
                cure = "nothing was imported; save it as UTF-8"
                raise FormatError(str(path), number, "it is not UTF-8 text", cure) from error
            if text.strip():
                yield number, text
