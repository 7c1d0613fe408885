"""Where tracing and metrics attach. This base class watches nothing."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from council_core.debate.events import Event
from council_core.debate.state import Debate
from council_core.ports.ledger import Charge
from council_core.usage import Usage


class Observer:
    def driving(self, debate: Debate) -> AbstractContextManager[object]:
        """Around all that one process does for a debate."""
        return nullcontext()

    def in_round(self, debate: Debate) -> AbstractContextManager[object]:
        """Around one attempt at the debate's current round, and its review."""
        return nullcontext()

    def logged(self, debate: str, events: Sequence[Event]) -> None:
        """These events were stored by this process."""

    def charged(self, charge: Charge, used: Usage) -> None:
        """A model call ended, however it ended."""
