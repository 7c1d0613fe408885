"""The brief as people read it: worded once, then laid out for each use."""
