"""The database on SQLite, which is the default."""
