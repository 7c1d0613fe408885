"""Where the core meets chat platforms, terminals, the web, models and files."""
