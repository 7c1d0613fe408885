"""Councils, their members and roles, and how their votes are counted."""
