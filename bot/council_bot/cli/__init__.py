"""The `council` command, with a module for each thing that only a terminal can do."""
