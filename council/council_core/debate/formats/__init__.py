"""The formats. Each owns its steps, its answers' forms, its count and its result."""
