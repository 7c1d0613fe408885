from tests.terminal import council, pipe_in  # noqa: F401
