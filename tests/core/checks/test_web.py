"""Searching and reading."""

import pytest

from council_adapters.checks.search import LiteLLMSearch
from council_core.domain.debate.values import QuoteStatus
from council_core.ports.checks import CheckFailed
from council_core.ports.documents import Reading, Section
from council_core.presentation.messages import explain
from council_core.services.checks.excerpts import KEPT, excerpt
from tests.core.checks.test_asking import kinds_offered
from tests.room import caller, transcript
from tests.scripts import asking, hold_views
from tests.standins.searxng import HIT

SEARCH = asking("search", "extended support price")


async def test_quotes_from_results_are_checked_and_the_researcher_leads(online, model):
    await online.run("add", name="Rita", role="researcher", perspective="prices")
    quotes = [{"ref": "C1", "quote": quote} for quote in ("costs $1,728 a year", "costs $900")]
    model.on("turn", member="Rita", always=True).answer(checks=SEARCH, sources=quotes)

    debate = await online.decide(rounds=0)

    true, false = debate.latest_turns[debate.seats[-1].id].sources
    assert (true.title, true.standing) == ("C1, vendor.example", QuoteStatus.VERIFIED)
    assert false.standing is QuoteStatus.UNVERIFIED
    leads = {call.member for call in model.calls if "one who looks things up" in call.prompt}
    assert leads == {"Rita"}


async def test_a_private_channel_searches_only_once_an_admin_allows_it(online, model, searxng):
    hidden = caller(private_to="general", admin=True)
    model.on("review", always=True).answer(checks=SEARCH)

    debate = await online.decide(by=hidden, rounds=0)
    assert kinds_offered(model.calls_for("review")[0]) == ["compute"]
    assert searxng.queries == []
    assert "Web search is off here" in transcript(debate)

    await online.run("config", hidden, search="everywhere")
    await online.decide(by=hidden, rounds=0)
    assert searxng.queries == ["extended support price"]


async def test_only_an_address_that_was_given_or_found_is_read(online, model, searxng):
    online.engine.reader._allow_address = lambda address: address.is_loopback
    searxng.hits, searxng.page = [HIT | {"url": f"{searxng.url}/terms"}], "Notice is 90 days."
    made_up = [f"{searxng.url}/terms?secret=1", f"{searxng.url}/term"]
    reads = [{"kind": "read", "request": url} for url in (f"{searxng.url}/terms", *made_up)]
    model.on("turn", member="Bob").answer(checks=SEARCH)
    model.on("turn", member="Bob").answer(checks=reads)

    debate = await online.decide(rounds=0)

    assert searxng.opened == ["/terms"]
    assert "Notice is 90 days." in model.calls_for("turn", member="Bob")[-1].prompt
    assert "no person gave it" in transcript(debate)
    assert "secret" not in transcript(debate)


async def test_evidence_cancels_a_search_that_is_under_way(online, model, searxng):
    searxng.answers.clear()
    model.on("review").answer(checks=SEARCH)
    debate_id = await online.deliberate(rounds=0)
    await searxng.asked.wait()

    await online.run("evidence", text="Support is free.")
    debate = await online.ended(debate_id)

    assert debate.brief
    assert debate.checks_made == 0


async def test_a_search_is_charged_and_a_provider_that_is_down_is_named(
    open_room, model, searxng, monkeypatch
):
    monkeypatch.setenv("BRAVE_API_KEY", "key")
    monkeypatch.setenv("BRAVE_API_BASE", f"{searxng.url}/brave")
    searxng.page = '{"web": {"results": [{"url": "https://a.example", "title": "A"}]}}'
    room = await open_room(COUNCIL_SEARCH_PROVIDER="brave")
    await room.seat()
    hold_views(model)
    model.on("review", always=True).answer(checks=SEARCH)
    assert (await room.decide(rounds=0)).brief.usage.cost == 0.01

    searxng.page = "<h1>Bad gateway</h1>"
    debate = await room.decide(rounds=0)

    assert "brave is down" in transcript(debate)
    assert debate.brief.usage.cost == 0


@pytest.mark.parametrize(
    ("provider", "status", "said"),
    [
        ("searxng", 402, "searxng is out of credit"),
        ("searxng", 403, "searxng refused"),
        ("searxng", 429, "no more queries"),
        ("searxng", 503, "searxng is down"),
        ("tavily", 200, "needs TAVILY_API_KEY"),
        ("searx", 200, "searx is not a search provider"),
    ],
)
async def test_a_failure_names_its_cause(searxng, provider, status, said):
    searxng.status, search = status, LiteLLMSearch(provider, {})
    with pytest.raises(CheckFailed) as failure:
        await search.search("prices")
    await search.aclose()
    assert said in explain(failure.value)


def test_a_long_page_keeps_what_was_sought():
    text = f"{'Filler of no use. ' * 2000}The notice period is 90 days. {'More. ' * 2000}"

    kept = excerpt(Reading("Terms", [Section("", text)]), "notice period")

    assert "notice period is 90 days" in kept
    assert "[…]" in kept
    assert len(kept) < KEPT * 1.05
