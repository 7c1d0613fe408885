"""Errors that a caller can put right."""

from typing import Any, Self

from council_core.reasons import VERBATIM, Reason


class CouncilError(Exception):
    """A refusal with a stable `code`. `presentation.messages.explain` gives its cause and fix.

    `key` is the code, perhaps with a variant after a dot, and `params` fill in its message.
    Only released migrations, which cannot be edited, pass a ready-made `text` instead.
    """

    def __init__(self, key: str, text: str | None = None, /, **params: Any) -> None:
        super().__init__(key)
        self.code = key.partition(".")[0]
        self.reason = Reason.of(key, **params) if text is None else Reason.of(VERBATIM, text=text)

    @classmethod
    def because(cls, reason: Reason) -> Self:
        return cls(reason.key, None, **reason.params)


class MissingExtra(CouncilError):
    def __init__(self, feature: str, extra: str) -> None:
        super().__init__("MISSING_EXTRA", feature=feature, extra=extra)
