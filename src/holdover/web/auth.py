"""Who may see the page: a browser on this machine that has this run's token.

The token is the first part of every path. A cookie would be sent to every other server on
loopback too, since cookies ignore ports.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, a form's Origin would be "null"
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = "This address lacks the token of this run; open the one that `holdover ui` printed."


class Gate:
    """Wraps the application, and lets nothing else reach it."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app, self._origin = app, f"http://{LOOPBACK}:{port}"
        self._token, self._ticket = secrets.token_urlsafe(24), ""
        self.address = f"{self._origin}/{self._token}/"

    def ticket(self) -> str:
        """An address that leads to the page once. Other users can read a browser's arguments."""
        self._ticket = secrets.token_urlsafe(24)
        return f"{self._origin}/{self._ticket}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request."""

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        await self._admit(scope)({**scope, "root_path": f"/{self._token}"}, receive, send_guarded)

    def _admit(self, scope: Scope) -> ASGIApp:
        if refusal := _refusal(scope["method"], Headers(scope=scope)):
            return PlainTextResponse(refusal, 403)
        given, slash, _ = scope["path"][1:].partition("/")
        if self._ticket and _equal(given, self._ticket):
            self._ticket = ""
        elif not _equal(given, self._token):
            return PlainTextResponse(_NO_TOKEN, 403)
        elif slash:
            return self._app
        return RedirectResponse(f"/{self._token}/", 303)


def _refusal(method: str, headers: Headers) -> str:
    host = headers.get("host", "")
    name, _, port = host.partition(":")  # a tunnel may have changed the port
    if name not in (LOOPBACK, "localhost") or not (port or "80").isdecimal():
        return f"This page answers only as {LOOPBACK} or localhost."
    origin, site = headers.get("origin"), headers.get("sec-fetch-site", "none")
    is_own = origin == f"http://{host}" or (origin is None and method in ("GET", "HEAD"))
    if not is_own or site not in ("none", "same-origin"):
        return "Another site may not use this page; paste its address into the address bar."
    return ""


def _equal(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
