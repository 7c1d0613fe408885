"""Documents, their passages, and search over them by words and by meaning."""
