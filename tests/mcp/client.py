import json
import os
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters


class Tools:
    """The SDK's own client, connected to `todori mcp` in a folder."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def listed(self):
        return self.portal.call(self.client.list_tools)

    def text(self, name, arguments, *, error=False, meta=None):
        result = self.portal.call(lambda: self.client.call_tool(name, arguments, meta=meta))
        assert result.is_error == error, result.content
        return result.content[0].text

    def call(self, name, /, **arguments):
        return json.loads(self.text(name, arguments))

    def refusal(self, name, /, **arguments):
        return self.text(name, arguments, error=True)

    def pages(self, name, /, **arguments):
        offset = 0
        while offset is not None:
            text = self.text(name, {**arguments, "offset": offset})
            assert len(text.encode()) <= 2048
            yield (page := json.loads(text))
            offset = page.get("next_offset")


@contextmanager
def connect(folder):
    command = {"command": sys.executable, "args": ["-m", "todori_core", "mcp"]}
    client = Client(StdioServerParameters(**command, cwd=folder, env=dict(os.environ)))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Tools(portal, client)
