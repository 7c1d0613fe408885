"""Settings, wiring and the entry point."""
