"""Checking a document against a pydantic model, with faults that name the line and the cure."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from holdover.formats.document import Document, Place

Model = TypeVar("Model", bound=BaseModel)

_SHAPES = {
    "string_type": "text",
    "list_type": "a list",
    "dict_type": "`key: value` entries",
    "model_type": "`key: value` entries",
}


def validate(model: type[Model], data: Any, document: Document, at: Place = ()) -> Model | None:
    """The data, found `at` a place in the document, as a model; or None and errors in `faults`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        for detail in error.errors():
            place = (*at, *detail["loc"])
            document.fail(place, *_cause_and_cure(detail, _place_name(place)))
        return None


def _place_name(place: Place) -> str:
    """A place as people write it: `laws[0].id`."""
    name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in place)
    return f"`{name.removeprefix('.')}`" if name else "the file"


def _cause_and_cure(detail: ErrorDetails, name: str) -> tuple[str, str]:
    kind = detail["type"]
    if kind == "missing":
        return f"{name} is missing", "add it"
    if kind == "extra_forbidden":
        return f"{name} is not a known key", "correct its spelling or remove it"
    if kind == "value_error":  # our validators word theirs as "cause; cure"
        cause, _, cure = detail["msg"].removeprefix("Value error, ").rpartition("; ")
        return (f"{name}: {cause}", cure) if cause else (f"{name}: {cure}", "correct it")
    found = "empty" if detail["input"] in (None, "") else repr(detail["input"])[:60]
    if kind in _SHAPES:
        return f"{name} is {found}", f"write it as {_SHAPES[kind]}"
    return f"{name} is {found}", detail["msg"].replace("Input should", "it should")
