"""Reading files and links as text, and keeping the files as they came."""
