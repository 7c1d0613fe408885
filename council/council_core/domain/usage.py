"""Tokens and money."""

from council_core.record import Record


class Usage(Record):
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0
    """US dollars, for the calls whose price is known."""
    unpriced_tokens: int = 0
    """The tokens of the calls whose price is not."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=self.cost + other.cost,
            unpriced_tokens=self.unpriced_tokens + other.unpriced_tokens,
        )

    def __str__(self) -> str:
        if not self.tokens:
            return dollars(self.cost) if self.cost else "no model calls"
        if not self.unpriced_tokens:
            return f"{dollars(self.cost)} · {self.tokens:,} tokens"
        if not self.cost:
            return f"{self.tokens:,} tokens, price unknown"
        return f"{dollars(self.cost)} and {self.unpriced_tokens:,} tokens of unknown price"


def dollars(amount: float) -> str:
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"
