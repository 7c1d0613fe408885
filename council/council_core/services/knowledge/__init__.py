"""Documents and past decisions that a council can draw on."""
