"""Money that is set aside for the calls under way. Most of it comes back, so it is waited for."""

import asyncio
from collections.abc import Mapping

from council_core.background import Background
from council_core.domain.people import Payer
from council_core.domain.usage import Usage
from council_core.ports.ledger import Cap, Charge, Ledger, Scope, accounts


class Reservations:
    """This process's open reservations. Another's count as spent, which errs on the safe side."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._open: dict[str, tuple[Mapping[Scope, object], Usage]] = {}
        self._settling = Background()
        self._next_settled = asyncio.Event()

    async def reserve(self, charge: Charge, most: Usage, caps: Mapping[Scope, Cap]) -> Scope | None:
        """Returns the scope whose cap is reached, if one really is."""
        while True:
            settled = self._next_settled
            if (scope := await self._ledger.reserve(charge, most, caps)) is None:
                self._open[charge.id] = accounts(charge.payer), most
                return None
            if not (settled.is_set() or self.held(charge.payer, scope) != Usage()):
                return scope
            await settled.wait()

    async def reserve_now(
        self, charge: Charge, most: Usage, caps: Mapping[Scope, Cap]
    ) -> Scope | None:
        """Like `reserve`, but borrows from the open reservations instead of waiting for them.

        It counts as spent at once, so that nothing can borrow from it in turn.
        """
        return await self._ledger.reserve(charge, most, self.raised(charge.payer, caps))

    def raised(self, payer: Payer, caps: Mapping[Scope, Cap]) -> dict[Scope, Cap]:
        """Returns the caps, each raised by what is held against it."""
        held = {scope: self.held(payer, scope) for scope in caps}
        return {
            scope: Cap(
                cap.dollars + held[scope].cost, cap.unpriced_tokens + held[scope].unpriced_tokens
            )
            for scope, cap in caps.items()
        }

    def settle(self, charge: Charge, used: Usage) -> None:
        """Records what was used, in the background, so that a cancelled round need not wait."""
        self._settling.spawn(self._settle(charge, used))

    async def drain(self) -> None:
        await self._settling.drain()

    def held(self, payer: Payer, scope: Scope) -> Usage:
        account = accounts(payer)[scope]
        held = (most for others, most in self._open.values() if others.get(scope) == account)
        return sum(held, Usage())

    async def _settle(self, charge: Charge, used: Usage) -> None:
        try:
            await self._ledger.settle(charge, used)
        finally:
            if self._open.pop(charge.id, None):
                self._next_settled.set()
                self._next_settled = asyncio.Event()
