"""A request as a page's handler sees it, and pagination."""

from __future__ import annotations

import os
import secrets
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import quote, urlencode

from starlette.responses import HTMLResponse, RedirectResponse, Response

from holdover.journal.pauses import is_switched_off
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from holdover.web.candidate_cache import CandidateCache
from holdover.web.recent import Recent
from holdover.web.rendering import render

Row = TypeVar("Row")

_MOST_DIGITS = 6
_SHOWN_ONCE = ("done", "at", "told")


@dataclass
class Pager:
    """One page of a list. Fetching one row too many tells whether another page follows."""

    number: int
    size: int
    has_more: bool = False
    is_past_end: bool = False

    @classmethod
    def parse(cls, text: str, size: int) -> Pager:
        """The page that a query names, or else the first."""
        if text and not (text.isdecimal() and len(text) <= _MOST_DIGITS and int(text)):
            raise HoldoverError(f"There is no page {text[:20]!r}; pages are numbered from 1")
        return cls(int(text or 1), size)

    @property
    def offset(self) -> int:
        """How many rows come before this page."""
        return (self.number - 1) * self.size

    @property
    def reach(self) -> int:
        """How many rows `cut` needs, from the list's start."""
        return self.offset + self.size + 1

    def cut(self, rows: Sequence[Row]) -> list[Row]:
        """This page's share of a list."""
        self.has_more = len(rows) >= self.reach
        self.is_past_end = self.number > 1 and len(rows) <= self.offset
        return list(rows[self.offset : self.offset + self.size])


class NotFoundError(HoldoverError):
    """The address names nothing that is stored."""


@dataclass(frozen=True)
class Site:
    """What lasts for a run."""

    folder: str
    may_change: bool
    candidates: CandidateCache = field(default_factory=CandidateCache)
    texts: Recent[str] = field(default_factory=Recent)  # too long or private for an address
    answered: Recent[Response] = field(default_factory=Recent)  # by the form that was sent
    changing: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True)
class PageRequest:
    """`fields` holds the query or the form, and `name` is the id in the path."""

    site: Site
    workspace: Workspace
    base: str
    path: str
    name: str
    fields: Mapping[str, str]

    def __getitem__(self, key: str) -> str:
        return self.fields.get(key, "").strip()

    def choice(self, key: str, choices: Mapping[str, object]) -> str:
        """A field that must be one of the choices; the first if it is absent."""
        value = self[key] or next(iter(choices))
        if value not in choices:
            raise HoldoverError(f"Unknown {key} {value[:40]!r}; choose from {', '.join(choices)}")
        return value

    def pager(self, size: int) -> Pager:
        """The page of a list that is asked for."""
        return Pager.parse(self["page"], size)

    def url(self, /, *parts: str, **query: object) -> str:
        """The address of a page. Empty values are left out."""
        given = urlencode({key: value for key, value in query.items() if value})
        path = "/".join(quote(part, safe="") for part in parts)
        return f"{self.base}/{path}{'?' * bool(given)}{given}"

    def url_with(self, **changes: object) -> str:
        """This page's address with other values in its query."""
        kept = {key: value for key, value in self.fields.items() if key not in _SHOWN_ONCE}
        return self.url(self.path.partition("/")[0], *filter(None, [self.name]), **(kept | changes))

    def show(self, template: str, status: int = 200, **values: object) -> Response:
        """A page."""
        text = render(
            template, request=self, url=self.url, may_change=self.site.may_change,
            project=os.path.basename(self.workspace.root), is_off=is_switched_off(self.workspace),
            form_id=secrets.token_urlsafe(9), **values,
        )  # fmt: skip
        return HTMLResponse(text.encode(errors="replace"), status)

    def go(self, *parts: str, **query: object) -> Response:
        """Where to look after a change, so that reloading does not repeat it."""
        return RedirectResponse(self.url(*parts, **query), 303)

    def tell(self, message: str, *parts: str, **query: object) -> Response:
        """The same, with a message that the next page shows at its top."""
        return self.go(*parts, told=self.site.texts.add(message), **query)
