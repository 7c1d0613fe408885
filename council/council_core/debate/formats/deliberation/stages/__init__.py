"""What each step of a debate does. The driver runs one at a time, and may cancel it."""
