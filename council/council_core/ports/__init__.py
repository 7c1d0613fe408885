"""What the core needs from the world outside. Adapters and storage implement these."""
