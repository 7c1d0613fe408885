"""Slack: the one-line grammar, Block Kit, forms, and the platform under the chat layer."""
