"""One request as a page's handler sees it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from starlette.responses import HTMLResponse, RedirectResponse, Response

from holdover.journal.switch import is_switched_off
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from holdover.web.paging import Pager
from holdover.web.rendering import render
from holdover.web.surveys import Surveys


class NotFoundError(HoldoverError):
    """The address names nothing that is stored."""


@dataclass(frozen=True)
class Site:
    """What lasts for a run."""

    folder: str
    may_change: bool
    surveys: Surveys = field(default_factory=Surveys)


@dataclass(frozen=True)
class Visit:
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
        kept = {key: value for key, value in self.fields.items() if key not in ("done", "at")}
        return self.url(self.path.partition("/")[0], *filter(None, [self.name]), **(kept | changes))

    def show(self, template: str, status: int = 200, **values: object) -> Response:
        """A page."""
        text = render(
            template, visit=self, url=self.url, may_change=self.site.may_change,
            project=os.path.basename(self.workspace.root), is_off=is_switched_off(self.workspace),
            **values,
        )  # fmt: skip
        return HTMLResponse(text.encode(errors="replace"), status)

    def go(self, *parts: str, **query: object) -> Response:
        """Where to look after a change, so that reloading does not repeat it."""
        return RedirectResponse(self.url(*parts, **query), 303)
