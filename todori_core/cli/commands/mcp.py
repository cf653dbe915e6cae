import click

from todori_core.cli.output import json_option


@click.command("mcp")
@json_option
def command() -> None:
    """Serve this project's board to an MCP client, on stdin and stdout."""
    from todori_core.mcp.loading import import_sdk

    import_sdk()
    from todori_core.mcp.server import serve

    serve()
