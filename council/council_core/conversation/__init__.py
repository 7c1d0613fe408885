"""What a person's reply is, and what is done about it."""
