"""The one command table. Discord, Slack, the terminal, the web and MCP are all drawn from it."""

# Importing a module registers its commands, and help lists them in this order.
from council_core.commands import debates, votes, councils, past, knowledge, admin  # isort: skip
from council_core.commands.table import COMMANDS

__all__ = ["COMMANDS", "admin", "councils", "debates", "knowledge", "past", "votes"]
