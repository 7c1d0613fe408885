"""The database on PostgreSQL. Its modules need the `postgres` extra."""
