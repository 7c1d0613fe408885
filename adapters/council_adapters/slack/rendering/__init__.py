"""Converts between our views and Slack's blocks and markup."""
