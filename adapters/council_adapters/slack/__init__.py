"""Slack: the one-line grammar, Block Kit, forms, and the platform under the chat layer."""

from typing import Any

Json = dict[str, Any]
"""An object that Slack sends or takes."""
