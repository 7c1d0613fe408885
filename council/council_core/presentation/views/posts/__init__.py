"""The kinds of post that a thread holds. `thread.py` puts them in order."""
