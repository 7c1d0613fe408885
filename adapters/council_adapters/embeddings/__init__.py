"""Turning text into vectors, on this machine or through a provider."""
