"""Evaluation by putting questions to a real council."""
