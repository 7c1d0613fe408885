"""The formats whose whole result is one message."""
