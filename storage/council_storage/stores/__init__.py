"""What a workspace keeps, a module for each kind of thing."""
