"""The one command table. Discord, Slack, the terminal, the web and MCP are all drawn from it."""

from importlib import import_module

from council_core.commands.table import COMMANDS

# Importing a module registers its commands, and help lists them in this order.
for _subject in (
    "debates",
    "quick",
    "votes",
    "councils",
    "keeping",
    "roles",
    "past",
    "follow_ups",
    "knowledge",
    "admin",
    "help",
):
    import_module(f"{__name__}.handlers.{_subject}")

__all__ = ["COMMANDS"]
