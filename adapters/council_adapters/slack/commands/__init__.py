"""Slash commands, buttons and forms: reading them, running them and answering."""
