"""The commands themselves, by subject. Importing a module puts its commands in the table."""
