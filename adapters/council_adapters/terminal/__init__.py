"""The commands in a terminal, for the operator and for programs."""
