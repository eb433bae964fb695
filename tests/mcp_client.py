"""The official MCP client, talking to a real `holdover mcp` in a sandbox."""

import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters


class Tools:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def listed(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, tool, /, *, meta=None, failing=False, **arguments):
        """The text of a result, which must be an error if and only if `failing`."""
        result = self.portal.call(lambda: self.client.call_tool(tool, arguments, meta=meta))
        text = "".join(block.text for block in result.content)
        assert result.is_error == failing, text
        return text


@contextmanager
def connect(sandbox, folder=None, arguments=(), **options):
    """Start the server, which takes about two seconds."""
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "holdover", "mcp", *arguments],
        env=sandbox.env,
        cwd=folder or sandbox.project,
    )
    with start_blocking_portal() as portal:  # noqa: SIM117
        with portal.wrap_async_context_manager(Client(server, **options)) as client:
            yield Tools(portal, client)
