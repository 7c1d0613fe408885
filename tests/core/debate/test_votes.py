"""A vote is a debate of another format: it is a log, with all that follows from that."""

import asyncio
import json

import pytest

from council_core.debate.driver import drive
from council_core.domain.debate.summary import Status
from council_core.domain.people import Surface
from council_core.presentation.views.card import card
from tests.refusals import refused
from tests.room import caller


def id_of(view):
    return view.buttons[0].options["proposal"]


async def test_a_vote_survives_a_crash_and_no_member_is_asked_twice(board, model):
    chat = caller(surface=Surface.SLACK, workspace="slack:T1")
    await board.seat(by=chat)
    held = model.on("vote", member="Carol").hold()
    voting = asyncio.create_task(board.run("vote", chat, proposal="Freeze features"))
    await held.reached()
    log = board.engine.storage.log
    [vote_id] = board.engine.signals.watched
    await board.until(vote_id, lambda vote: len(vote.poll.ballots) == 2)
    voting.cancel()
    await asyncio.wait([voting])

    assert await log.abandoned(board.engine.clock.now()) == [vote_id]
    await drive(board.engine, vote_id)
    vote = await board.ended(vote_id)
    assert card(vote).title == "Approved: Freeze features"
    assert sorted(call.member for call in model.calls) == ["Alice", "Bob", "Carol", "Carol"]
    assert await log.unsettled(Surface.SLACK, board.engine.clock.now() + 1) == [vote_id]


async def test_a_vote_can_be_opened_again_with_peoples_votes(board):
    shown = await board.run("vote", proposal="Freeze features")
    for name, choice in [("Ben", "approve"), ("Cat", "reject"), ("Ben", "reject")]:
        await board.run("cast", caller(name), proposal=id_of(shown), choice=choice)

    again = await board.run("details", debate=id_of(shown))
    assert (again.title, again.text) == (shown.title, shown.text)
    assert again.fields[0].text == "0 approve · 2 reject · 0 abstain"
    assert id_of(shown) in shown.footer
    assert "Approved: Freeze" in (await board.run("export", debate=id_of(shown))).file.content
    exported = await board.run("export", debate=id_of(shown), format="json")
    assert json.loads(exported.file.content)["margin"] == 3


async def test_a_vote_is_erased_with_the_debate_that_it_drew_on(board):
    before = await board.run("vote", proposal="Hire")
    debate = await board.decide(rounds=0)
    after = await board.run("vote", proposal="Freeze features")
    await board.run("forget", debate=debate.id)

    with refused("PROPOSAL_NOT_FOUND"):
        await board.run("cast", proposal=id_of(after), choice="reject")
    assert await board.engine.storage.log.read(id_of(after)) is None
    assert (await board.run("details", debate=id_of(before))).title == "Approved: Hire"


async def test_a_vote_takes_no_debates_place(open_room, model):
    room, ann = await open_room(COUNCIL_MAX_DEBATES=1), caller(thread="t1")
    await room.seat()
    held = model.on("turn").hold()
    debate_id = await room.deliberate(by=ann)
    await held.reached()
    vote = await room.run("vote", ann, proposal="Freeze features")

    assert vote.title == "Approved: Freeze features"
    assert "Freeze" not in (await room.run("history")).text
    await room.run("stop")
    assert (await room.ended(debate_id)).status is Status.STOPPED
    assert (await room.run("export")).file.name == f"debate-{debate_id}.md"


@pytest.mark.parametrize(
    ("command", "options"), [("evidence", {"text": "It failed."}), ("reopen", {}), ("stop", {})]
)
async def test_what_only_a_deliberation_takes_does_not_find_a_vote(board, command, options):
    vote = await board.run("vote", proposal="Freeze features")

    with refused("DEBATE_NOT_FOUND"):
        await board.run(command, debate=id_of(vote), **options)


async def test_a_vote_whose_debate_was_erased_as_it_opened_ends(board):
    debate = await board.decide(rounds=0)
    await board.run("forget", debate=debate.id)

    with refused("DEBATE_FAILED", match="It was erased"):
        async with asyncio.timeout(10):
            await board.context().questions.hold_vote("Freeze features", debate, debate)
