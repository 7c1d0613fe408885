"""`council eval`."""
