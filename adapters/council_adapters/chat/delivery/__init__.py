"""Keeps each debate's card and thread in line with its log."""
