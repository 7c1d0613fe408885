"""A debate as a log: its events, its state, and the fold from one to the other."""
