"""Evaluation on open decisions, where a judge model compares the brief with one reply."""
