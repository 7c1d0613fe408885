"""A strict Discord on loopback: REST, the gateway, and people who use the bot."""

from .errors import NotPossible
from .server import DiscordStandin

__all__ = ["DiscordStandin", "NotPossible"]
