"""The workspaces that have the app, with their tokens, channels and people."""
