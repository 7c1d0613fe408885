"""The gateway: the HTTP API, its event streams, and the room's files."""
