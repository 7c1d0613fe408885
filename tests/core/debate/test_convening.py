"""With no council, one is convened to fit the question."""

import pytest

from council_core.debate.formats.deliberation.sides import SCEPTICS
from council_core.domain.debate.screening import screen
from council_core.presentation.messages import explain
from tests.refusals import refused
from tests.room import caller, transcript
from tests.standins.models import Failure

BEEKEEPER = {
    "role": "new",
    "name": "Beekeeper",
    "perspective": "the health of the hives",
    "emoji": "🐝",
    "base": "domain_expert",
    "brief": "Think in seasons.",
}


async def test_roles_are_picked_or_invented_and_can_be_kept(room, model):
    picked = {"role": "investor", "name": "Inversor", "perspective": "el margen"}
    model.on("convene").answer(members=[BEEKEEPER, picked], options=["Buy", "Pass"])
    debate = await room.decide("Should we buy the apiary?", rounds=0)

    assert [seat.name for seat in debate.seats[:2]] == ["Beekeeper", "Inversor"]
    assert 3 <= len(debate.seats) <= 5
    assert any(seat.role.base in SCEPTICS for seat in debate.seats)
    assert "Think in seasons." in model.calls_for("turn", member="Beekeeper")[0].prompt
    assert "I convened this council" in transcript(debate)

    for _ in range(2):
        await room.run("keep", debate=debate.id)
    again = await room.decide("Should we sell honey online?", rounds=0)
    assert again.seats == debate.seats
    assert await room.context().stores.councils.count() == 1


@pytest.mark.parametrize("templates", [True, False])
async def test_different_questions_get_different_councils_by_keywords(open_room, model, templates):
    room = await open_room(templates=templates)
    model.on("convene", always=True).fail(Failure.BAD_KEY)
    career = await room.decide("Should I take the job offer or stay for a promotion?", rounds=0)
    systems = await room.decide("Should we split the monolith into microservices?", rounds=0)

    assert "career_planner" in {seat.role.key for seat in career.seats}
    assert {seat.id for seat in career.seats[:4]}.isdisjoint(seat.id for seat in systems.seats)


async def test_auto_convenes_even_where_there_is_a_council(board):
    assert (await board.decide(council="AUTO", rounds=0)).opened.council is None


@pytest.mark.parametrize("said", ["hi", "Hello there!", "asdfghjkl", "???", "👍", "test test"])
async def test_small_talk_gets_one_line_and_no_call(room, model, said):
    with refused(match="needs something to decide"):
        await room.deliberate(said)
    assert model.calls == []


@pytest.mark.parametrize(
    "question",
    ["Rust?", "Postgres or MySQL", "2+2?", "我应该换工作吗", "Wert oder Preis?", "Ship it"],
)
def test_a_terse_question_is_still_a_question(question):
    assert screen(question) is None


async def test_nonsense_that_only_a_model_can_tell_costs_one_call(room, model):
    model.on("convene", always=True).answer(kind="nonsense")
    assert "needs something to decide" in explain(
        (await room.decide("purple monkey dishwasher")).ending
    )
    assert len(model.calls) == 1
    assert (await room.decide("Should we ship on Friday?", rounds=0)).brief


async def test_keeping_a_private_debates_council_gives_nothing_of_it_away(room, model):
    insider = caller(channel="hr", private_to="hr")
    secret = {"perspective": "the layoffs", "brief": "Think of the layoffs."}
    model.on("convene").answer(members=[BEEKEEPER | secret])
    debate = await room.decide("Should we announce the layoffs?", insider, rounds=0)
    kept = await room.run("keep", insider, debate=debate.id)

    seen = [
        await room.run("show", council=kept.title),
        await room.run("roles"),
        await room.run("list"),
    ]
    assert not any("layoffs" in view.markdown() for view in seen)


async def test_a_demonstration_seats_one_more_rather_than_tie(open_room):
    debate = await (await open_room(templates=True)).decide("Should we rewrite the monolith?")

    assert len(debate.seats) == 5
    assert debate.brief.tally.winner


@pytest.mark.parametrize("tag", ["mb1", "[MB2]", "Member MB3"])
async def test_a_member_that_a_weak_model_names_by_a_tag_takes_its_roles_title(room, model, tag):
    model.on("convene").answer(members=[{"role": "critic", "name": tag}])

    assert (await room.decide(rounds=0)).seats[0].name == "Critic"
