"""A strict Slack on loopback, for the real slack-bolt to talk to. Start at `SlackStandin`."""

from tests.standins.slack.server import SlackStandin

__all__ = ["SlackStandin"]
