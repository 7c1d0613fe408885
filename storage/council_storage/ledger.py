"""Charges, and the running sums that caps and reports read."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from operator import sub
from typing import Any, Literal

from sqlalchemy import Connection, TextClause, bindparam, case, select, text, union_all, update

from council_core.domain.people import Payer
from council_core.domain.usage import Usage
from council_core.ports.ledger import Cap, Charge, Scope, accounts
from council_storage.database import Database
from council_storage.tables import charges, daily_spending, totals
from council_storage.upsert import Upsert

DAY = 86_400
NANO = 10**9
"""Money is summed in whole billionths of a dollar, so that settling leaves no rounding behind."""

AMOUNTS = ("input_tokens", "output_tokens", "nanodollars", "unpriced_tokens")
Amounts = Sequence[int]

_ADD_CHARGE = Upsert(charges)
_CHARGED = select(*charges.c[AMOUNTS]).where(charges.c.id == bindparam("charge")).with_for_update()
_SETTLE = update(charges).where(charges.c.id == bindparam("charge"))
_TOTALS = select(totals).where(totals.c.account.in_(bindparam("accounts", expanding=True)))
_ADD_TO_DAY = Upsert(
    daily_spending,
    add=AMOUNTS,
    merge=lambda new: {
        name: case((new.at >= daily_spending.c.at, new[name]), else_=daily_spending.c[name])
        for name in ("person_name", "at")
    },
)


class _CapReached(Exception):
    def __init__(self, scope: Scope) -> None:
        self.scope = scope


class SqlLedger:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def reserve(self, charge: Charge, most: Usage, caps: Mapping[Scope, Cap]) -> Scope | None:
        amounts = _amounts(most)

        def work(connection: Connection) -> None:
            row = _row(charge, amounts)
            if not _ADD_CHARGE(connection, id=charge.id, debate=charge.payer.debate, **row):
                return
            # Count first and undo if need be: counting is what locks the sums against others.
            for scope, total in _count(connection, charge, amounts).items():
                if scope in caps and caps[scope].reached_by(_usage([*map(sub, total, amounts)])):
                    raise _CapReached(scope)

        try:
            await self._database.write_briefly(work)
        except _CapReached as reached:
            return reached.scope
        return None

    async def settle(self, charge: Charge, used: Usage) -> None:
        amounts = _amounts(used)

        def work(connection: Connection) -> None:
            if before := connection.execute(_CHARGED, {"charge": charge.id}).first():
                connection.execute(_SETTLE, {"charge": charge.id, **_named(amounts)})
                _count(connection, charge, [*map(sub, amounts, before)])

        await self._database.write_briefly(work)

    async def totals(self, payer: Payer, at: float) -> dict[Scope, Usage]:
        keys = _account_keys(payer, at)
        rows = await self._database.lookup(_TOTALS, accounts=list(keys.values()))
        found = {account: _usage(amounts) for account, *amounts in rows}
        return {scope: found.get(key, Usage()) for scope, key in keys.items()}

    async def breakdown(
        self,
        workspace: str,
        by: Literal["model", "person", "purpose"],
        *,
        since: float,
        person: str | None = None,
    ) -> list[tuple[str, Usage]]:
        first_whole_day = -int(-since // DAY)
        rows = await self._database.rows(
            _spending(by, one_person=person is not None),
            workspace=workspace,
            person=person,
            since=since,
            day=first_whole_day,
            midnight=float(first_whole_day * DAY),
        )
        sums: dict[str, list[Amounts]] = defaultdict(list)
        names = {}
        for key, name, _at, *amounts in rows:
            sums[key].append(amounts)
            names[key] = name if by == "person" else key
        spent = [
            (names[key], _usage([*map(sum, zip(*parts, strict=True))]))
            for key, parts in sums.items()
        ]
        return sorted(spent, key=lambda item: (-item[1].cost, -item[1].tokens, item[0]))


def _account_keys(payer: Payer, at: float) -> dict[Scope, str]:
    """Returns the sums to add to, in an order that keeps two writers from deadlocking."""
    today, for_life = [int(at // DAY)], {Scope.DEBATE, Scope.VISITORS}
    return {
        scope: json.dumps([scope, *([] if scope in for_life else today), *names])
        for scope, names in accounts(payer).items()
    }


def _count(connection: Connection, charge: Charge, amounts: Amounts) -> dict[Scope, Amounts]:
    """Add to every sum that the charge belongs in, and return each scope's new total."""
    # The installation's row is the one that everybody wants, so it is locked last.
    _ADD_TO_DAY(connection, day=int(charge.at // DAY), **_row(charge, amounts))
    keys = _account_keys(charge.payer, charge.at)
    values = {f"account{n}": account for n, account in enumerate(keys.values())}
    rows = connection.execute(_add_to_totals(len(keys)), {**values, **_named(amounts)})
    found = {account: total for account, *total in rows}
    return {scope: found[account] for scope, account in keys.items()}


@cache
def _add_to_totals(count: int) -> TextClause:
    # Written out, because SQLAlchemy compiles an insert of several rows afresh every time.
    columns = ", ".join(("account", *AMOUNTS))
    amounts = ", ".join(f":{name}" for name in AMOUNTS)
    rows = ", ".join(f"(:account{n}, {amounts})" for n in range(count))
    sums = ", ".join(f"{name} = totals.{name} + excluded.{name}" for name in AMOUNTS)
    return text(
        f"INSERT INTO totals ({columns}) VALUES {rows} "
        f"ON CONFLICT (account) DO UPDATE SET {sums} RETURNING {columns}"
    )


@cache
def _spending(by: str, *, one_person: bool) -> Any:
    """Selects spending: whole days from their sums, and the part of a day from charges."""
    periods = {
        daily_spending: daily_spending.c.day >= bindparam("day"),
        charges: (charges.c.at >= bindparam("since")) & (charges.c.at < bindparam("midnight")),
    }
    parts = [
        select(*table.c[by, "person_name", "at", *AMOUNTS]).where(
            table.c.workspace == bindparam("workspace"),
            period,
            *([table.c.person == bindparam("person")] if one_person else []),
        )
        for table, period in periods.items()
    ]
    return union_all(*parts).order_by("at")


def _row(charge: Charge, amounts: Amounts) -> dict[str, object]:
    return {
        "workspace": charge.payer.workspace,
        "person": charge.payer.person.id,
        "person_name": charge.payer.person.name,
        "model": charge.model,
        "purpose": charge.purpose,
        "at": charge.at,
        **_named(amounts),
    }


def _named(amounts: Amounts) -> dict[str, int]:
    return dict(zip(AMOUNTS, amounts, strict=True))


def _amounts(usage: Usage) -> Amounts:
    return usage.input_tokens, usage.output_tokens, round(usage.cost * NANO), usage.unpriced_tokens


def _usage(amounts: Amounts) -> Usage:
    read, written, nanodollars, unpriced = amounts
    return Usage(
        input_tokens=read, output_tokens=written, cost=nanodollars / NANO, unpriced_tokens=unpriced
    )
