"""What Slack sends us: the transports, the listeners, and people's messages and files."""
