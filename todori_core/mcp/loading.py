"""Importing the MCP SDK, which every conversation pays for."""

import importlib

from pydantic import BaseModel


def import_sdk() -> None:
    """It defines hundreds of models, of which a server uses a few. Each is built when it is first used."""
    BaseModel.model_config["defer_build"] = True
    try:
        importlib.import_module("mcp.server")
    finally:
        del BaseModel.model_config["defer_build"]
