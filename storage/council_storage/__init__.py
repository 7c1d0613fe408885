"""Tables, migrations, the debate log and search, on SQLite or PostgreSQL."""
