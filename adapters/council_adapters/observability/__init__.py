"""Seeing inside: logs, traces and metrics, none of which holds a secret or anyone's words."""
