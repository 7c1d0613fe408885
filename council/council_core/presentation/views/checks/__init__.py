"""Checks, as people see them: in a line, in a thread, in full and in the brief."""
