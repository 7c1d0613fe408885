"""Council on Discord."""
