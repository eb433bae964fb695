"""Finding the project from the client's roots. An editor may start the server in any folder."""

import os
from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp import MCPError
from mcp.server.mcpserver import Context, ListRoots, Resolve
from mcp.server.session import ServerSession
from mcp.types import ListRootsRequest, ListRootsResult
from pydantic import ValidationError

from holdover.store.repository import Checkout

_PATIENCE = 3.0  # seconds


async def _ask(ctx: Context) -> ListRoots | ListRootsResult:
    session: ServerSession = ctx.session
    offered = ctx.client_capabilities
    if offered and offered.roots is not None:
        if not session.can_send_request:
            return ListRoots()  # in the newer protocol, the question goes back as a result
        # A client that refuses, is silent or names remote folders must not cost the call.
        with suppress(MCPError, ValidationError):
            return await session.send_request(ListRootsRequest(), ListRootsResult, _PATIENCE)
    return ListRootsResult(roots=[])


Roots = Annotated[ListRootsResult, Resolve(_ask)]  # asked at each call, as they can change


def project_folder(roots: ListRootsResult | None) -> str:
    """The server's own folder if it belongs to a root, or there is none; else the first root."""
    here = Checkout(".").root
    addresses = [urlsplit(str(root.uri)) for root in roots.roots] if roots else []
    paths = [url2pathname(one.path) for one in addresses if one.netloc in ("", "localhost")]
    folders = [Checkout(path).root for path in paths if os.path.isdir(path)]
    return here if here in folders or not folders else folders[0]
