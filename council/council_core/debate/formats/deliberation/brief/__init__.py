"""Composes the brief: the facts that code draws from the log, and the writer's words."""
