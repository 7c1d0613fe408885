"""The debate log. Its statements are built once, because every step of a debate runs them."""
