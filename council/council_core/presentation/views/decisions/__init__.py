"""What people make of a debate: their ballot, their decision, its review, and the log of all."""
