"""The command table as MCP tools, for assistants."""
