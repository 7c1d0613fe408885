"""What a debate comes to."""
