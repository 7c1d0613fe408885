"""What Slack sends us: the transports, and people's messages and files."""
