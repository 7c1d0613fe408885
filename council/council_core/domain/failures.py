"""The kinds of failure that a model call can meet."""

from enum import StrEnum


class Cause(StrEnum):
    BAD_KEY = "bad_key"
    NO_CREDIT = "no_credit"
    UNKNOWN_MODEL = "unknown_model"
    RATE_LIMIT = "rate_limit"
    TOO_LONG = "too_long"
    REFUSED = "refused"
    UNREACHABLE = "unreachable"
    OUTAGE = "outage"
    TIMEOUT = "timeout"
    MALFORMED = "malformed"
    OVER_BUDGET = "over_budget"

    @property
    def passing(self) -> bool:
        """Whether the same call may work if it is tried again."""
        return self in {Cause.RATE_LIMIT, Cause.UNREACHABLE, Cause.OUTAGE}
