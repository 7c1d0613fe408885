"""A parser for each kind of file, and what they share."""
