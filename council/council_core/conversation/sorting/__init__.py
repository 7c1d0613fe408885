"""Tells evidence from questions, requests and chatter: by rules if they are sure, else a model."""
