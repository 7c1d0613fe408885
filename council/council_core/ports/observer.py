"""Where tracing and metrics attach. This base class watches nothing."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from council_core.domain.debate.events import Event
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Format
from council_core.domain.usage import Usage
from council_core.ports.ledger import Charge


class Observer:
    def driving(self, debate: Debate) -> AbstractContextManager[object]:
        """Returns a context that surrounds all that one process does for a debate."""
        return nullcontext()

    def stepping(self, debate: Debate) -> None:
        """Its driver has reread it: before each step, and on finding that it has ended."""

    def logged(self, debate: str, kind: Format, events: Sequence[Event]) -> None:
        """These events were stored by this process."""

    def charged(
        self, charge: Charge, used: Usage, seconds: float, fault: BaseException | None
    ) -> None:
        """A model call ended: with an answer, or with `fault`, which may be its cancellation."""
