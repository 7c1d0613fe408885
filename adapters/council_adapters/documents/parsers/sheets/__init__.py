"""Spreadsheets, with their values as shown, their row numbers, and what is struck out."""
