"""A debate: a log of events, its state as a fold of them, and the loop that extends it."""
