"""What debates and commands are built from: the log, model calls, spending and knowledge."""
