"""Errors with a stable code for programs, and a cause and a fix for people."""


class CouncilError(Exception):
    """Something that the caller can put right. The message is plain text, safe to show them."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class MissingExtra(CouncilError):
    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            "MISSING_EXTRA",
            f"{feature} needs Council's optional '{extra}' part. "
            f"Install Council again with it. In Council's folder: pip install '.[{extra}]'",
        )
