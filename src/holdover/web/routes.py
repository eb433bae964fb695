"""Every address of the page, and the one place where an error becomes a page."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from holdover.store.errors import HoldoverError
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace
from holdover.web.pages import (
    cartridges,
    entries,
    erase,
    lessons,
    memories,
    preview,
    promotions,
    search,
    sessions,
    usage,
)
from holdover.web.request import NotFoundError, PageRequest, Site

Handler = Callable[[PageRequest], Response]

_LARGEST_FORM = 1_000_000  # bytes
_PAGES: dict[str, Handler] = {
    "/": lessons.listing,
    "/sessions": sessions.listing,
    "/erase/{name:path}": erase.confirm,
    "/sessions/{name:path}": sessions.detail,
    "/search": search.results,
    "/entries/{name:path}": entries.detail,
    "/memories": memories.listing,
    "/memories/{name:path}": memories.detail,
    "/promotions": promotions.listing,
    "/promotions/{name}": promotions.detail,
    "/laws": cartridges.laws,
    "/skills": cartridges.skills,
    "/try": preview.try_prompt,
    "/usage": usage.figures,
}
_CHANGES: dict[str, Handler] = {
    "/lessons/{name}": lessons.change,
    "/erase/{name:path}": erase.change,
    "/entries/{name:path}": entries.change,
    "/memories/{name:path}": memories.change,
    "/promotions/{name}": promotions.change,
}


class _Assets(StaticFiles):
    def file_response(self, *arguments, **options) -> Response:  # type: ignore[no-untyped-def]
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "private, max-age=86400"  # each run has its own path
        return response


def build_routes(site: Site) -> Starlette:
    """The application, which must be put behind a `Gate`."""
    routes = [
        Mount("/static", _Assets(directory=Path(__file__).with_name("static"))),
        *(_route(site, path, "GET", handler) for path, handler in _PAGES.items()),
        *(_route(site, path, "POST", handler) for path, handler in _CHANGES.items()),
        # A prompt is posted to keep it out of the browser's history.
        _route(site, "/try", "POST", preview.try_prompt),
        _route(site, "/{rest:path}", "GET", _missing),
    ]
    return Starlette(routes=routes, exception_handlers={Exception: _crashed})


def _route(site: Site, path: str, method: str, handler: Handler) -> Route:
    changes = handler in _CHANGES.values()

    def answer(http: Request, fields: dict[str, str]) -> Response:
        base, name = http.scope["root_path"], http.path_params.get("name", "")
        with Workspace(site.folder, read_only=not changes) as workspace:
            request = PageRequest(site, workspace, base, path[1:], name, fields)
            if changes and not site.may_change:
                cure = "the user can start `holdover ui` in a terminal to make changes"
                return request.show("error", 403, problem=f"This page is read-only; {cure}")
            return _change_once(handler, request) if changes else _handle(handler, request)

    async def endpoint(http: Request) -> Response:
        body = b""
        async for chunk in http.stream():
            body += chunk
            if len(body) > _LARGEST_FORM:
                return PlainTextResponse("The form is over the limit of 1 MB; shorten it.", 413)
        given = body if method == "POST" else http.scope["query_string"]
        fields = dict(parse_qsl(given.decode(errors="replace")))
        return await run_in_threadpool(answer, http, fields)

    return Route(path, endpoint, methods=[method])


def _change_once(handler: Handler, request: PageRequest) -> Response:
    """A double click sends one form twice. The second time, it gets the first one's answer."""
    site, form = request.site, stable_id(request.path, request.name, repr(request.fields))
    with site.changing:
        if answered := site.answered.get(form):
            return answered
        response = _handle(handler, request)
        if isinstance(response, RedirectResponse):  # it succeeded
            site.candidates.discard()
            if request["form_id"]:
                site.answered.add(response, form)
        return response


def _handle(handler: Handler, request: PageRequest) -> Response:
    try:
        return handler(request)
    except HoldoverError as error:
        return request.show(
            "error", 404 if isinstance(error, NotFoundError) else 400, problem=error
        )
    except (sqlite3.Error, OSError) as error:
        problem = f"The store failed ({error}); run `holdover doctor`"
        return request.show("error", 500, problem=problem)


def _missing(request: PageRequest) -> Response:
    raise NotFoundError("There is no such page; choose one from the menu")


def _crashed(http: Request, error: Exception) -> Response:
    return PlainTextResponse("This page failed; the terminal of `holdover ui` shows why.", 500)
