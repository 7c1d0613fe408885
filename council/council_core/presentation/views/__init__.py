"""What people are shown, in neutral Markdown that each surface draws in its own way."""
