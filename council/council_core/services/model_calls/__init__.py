"""Calling a model: the form of its answer, retries, repair, and paying for it."""
