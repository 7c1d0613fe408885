"""Slash commands, buttons and forms: registering them, running them and answering."""
