"""Running a debate: the driver, the prompts, and each format's steps."""
