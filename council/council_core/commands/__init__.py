"""The one command table, from which every surface is generated."""
