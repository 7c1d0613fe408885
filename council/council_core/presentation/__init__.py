"""What is shown: views for people, typed shapes for programs, and our messages."""
