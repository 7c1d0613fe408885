import asyncio
from dataclasses import replace

import pytest

from council_core.domain.people import Person
from council_core.domain.usage import Usage
from council_core.ports.ledger import Cap, Scope
from council_storage.ledger import DAY
from council_storage.storage import open_storage
from tests.storage.making import charge

BOB = Person(id="bob", name="Bob")
DOLLAR = Usage(input_tokens=10, output_tokens=5, cost=1)
SCOPES = [scope for scope in Scope if scope not in {Scope.GUESTS, Scope.VISITORS}]


async def costs(storage, charge):
    totals = await storage.ledger.totals(charge.payer, charge.at)
    return [totals.get(scope, Usage()).cost for scope in SCOPES]


async def test_settling_replaces_the_reservation_in_every_scope_once(storage):
    call, used = charge("1"), Usage(input_tokens=3, cost=0.1, unpriced_tokens=2)
    for _ in range(2):
        assert await storage.ledger.reserve(call, DOLLAR, {}) is None
    assert await storage.ledger.totals(call.payer, call.at) == dict.fromkeys(SCOPES, DOLLAR)

    for _ in range(2):
        await storage.ledger.settle(call, used)
    await storage.ledger.settle(charge("never reserved"), DOLLAR)
    assert await storage.ledger.totals(call.payer, call.at) == dict.fromkeys(SCOPES, used)


async def test_each_scope_counts_its_own_and_only_a_debate_outlasts_the_day(storage):
    for call in [
        charge("1"),
        charge("2", debate=None),
        charge("3", debate="e", person=BOB),
        charge("4", debate="f", workspace="other"),
    ]:
        await storage.ledger.reserve(call, DOLLAR, {})

    assert await costs(storage, charge("")) == [1, 2, 3, 4]
    assert await costs(storage, charge("", debate=None)) == [0, 2, 3, 4]
    assert await costs(storage, charge("", at=DAY)) == [1, 0, 0, 0]


@pytest.mark.parametrize("most", [DOLLAR, Usage(unpriced_tokens=100)])
async def test_a_reached_cap_refuses_and_counts_nothing(storage, most):
    cap = Cap(dollars=1, unpriced_tokens=100)
    assert await storage.ledger.reserve(charge("1"), most, dict.fromkeys(SCOPES, cap)) is None

    for scope in SCOPES:
        assert await storage.ledger.reserve(charge("2"), most, {scope: cap}) == scope
    await storage.ledger.settle(charge("2"), DOLLAR)
    assert await storage.ledger.totals(charge("").payer, 100) == dict.fromkeys(SCOPES, most)
    assert await storage.ledger.breakdown("w", "model", since=0) == [("m", most)]


async def test_what_visitors_pay_for_a_debate_is_also_summed_apart(storage):
    starters, bobs = charge("1"), charge("2", person=BOB)
    bobs = replace(bobs, payer=replace(bobs.payer, visitor=True))
    for call in (starters, bobs):
        await storage.ledger.reserve(call, DOLLAR, {})

    totals = await storage.ledger.totals(bobs.payer, DAY)
    assert (totals[Scope.DEBATE].cost, totals[Scope.VISITORS].cost) == (2, 1)


async def test_a_cap_holds_across_processes_that_spend_at_once(storage, database_url):
    other = await open_storage(database_url)

    async def spend(n):
        ledger = (storage, other)[n % 2].ledger
        person = Person(id=f"p{n % 3}", name="P")
        call = charge(str(n), person=person, debate=f"d{n % 5}" if n % 7 else None)
        refused = await ledger.reserve(call, DOLLAR, {Scope.WORKSPACE: Cap(25, 1)})
        await ledger.settle(call, DOLLAR)
        return refused

    results = await asyncio.gather(*map(spend, range(80)))
    await other.close()
    assert results.count(None) == 25
    assert (await costs(storage, charge("")))[2:] == [25, 25]


async def test_a_breakdown_is_dearest_first_from_the_very_moment_asked(storage):
    renamed = Person(id="ada", name="Countess")
    for call in [
        charge("too early", at=99),
        charge("part of a day", model="small", at=100),
        charge("whole day", model="big", at=DAY),
        charge("renamed", model="big", at=DAY + 5, person=renamed),
        charge("bob", model="big", at=3 * DAY, person=BOB, purpose="brief"),
        charge("elsewhere", workspace="other", at=DAY),
    ]:
        await storage.ledger.reserve(call, DOLLAR + DOLLAR, {})
        await storage.ledger.settle(call, DOLLAR)

    async def spent(by, **more):
        rows = await storage.ledger.breakdown("w", by, since=100, **more)
        return [(name, usage.cost) for name, usage in rows]

    assert await spent("model") == [("big", 3), ("small", 1)]
    assert await spent("person") == [("Countess", 3), ("Bob", 1)]
    assert await spent("purpose", person="bob") == [("brief", 1)]
