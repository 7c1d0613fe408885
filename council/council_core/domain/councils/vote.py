"""One member's vote, which both the tally and the track record read."""

from pydantic import Field

from council_core.record import Record

NAMED_ERROR_FACTOR = 1.5


class Vote(Record):
    voter: str
    choice: str | None
    """None abstains."""
    weight: float = Field(default=1, ge=0, allow_inf_nan=False)
    confidence: float = Field(default=1, ge=0, le=1)
    names_error: bool = False
    """A critic's ballot that names an error in a specific turn."""
    model: str | None = None

    @property
    def identity(self) -> str:
        """Whose track record this vote draws on. Seats that share a model share a record."""
        return self.model or self.voter
