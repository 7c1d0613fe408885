"""Putting a prompt together, and fitting it to a model's window."""
