"""Each piece of evidence has one true status, and every surface and export gives the same."""

import asyncio
import json

import pytest

from council_core.conversation.uploads import Upload
from council_core.presentation.views.brief.layout import brief_view
from council_core.presentation.views.card import card
from council_core.presentation.wire.projection import Projection
from tests.room import FastClock, caller, transcript
from tests.scripts import SHIP, WAIT, in_round

SCAN = Upload.of("scan.pdf", b"%PDF-1.4 and nothing that can be read")


@pytest.fixture
async def room(open_room):
    """Files are read in real time, so on a busy machine a faster clock would give up on them."""
    return await open_room(clock=FastClock(speed=3))


async def in_round_two(room, model):
    """Starts a debate, and returns its id and the hold on the last turn of its second round."""
    held = model.on("turn", member="Alice", when=in_round(2)).hold()
    debate_id = await room.deliberate(rounds=1)
    await held.reached()
    return debate_id, held


async def post(room, debate_id, upload, text=""):
    await room.app.intake.add(debate_id, caller().person, text, [upload])


async def exported(room):
    """Returns the statuses in the JSON export, and the Markdown export."""
    sent = json.loads((await room.run("export", format="json")).file.content)
    statuses = [each["status"] for each in sent["evidence"]]
    assert statuses == [each["status"] for each in sent["brief"]["evidence"]]
    return statuses, (await room.run("export")).file.content


def shown(debate):
    return brief_view(debate, debate.brief).markdown()


async def test_an_unreadable_file_alone_restarts_nothing_and_is_not_weighed(board, model):
    debate_id, held = await in_round_two(board, model)
    await post(board, debate_id, SCAN)
    await board.until(debate_id, lambda debate: not debate.evidence[1].unread)
    held.release()
    debate = await board.ended(debate_id)
    statuses, markdown = await exported(board)

    assert [each.number for each in debate.attempts] == [1, 2]
    assert (statuses, debate.brief.evidence) == (["unreadable"], ())
    for text in (shown(debate), markdown, (await board.run("details")).markdown()):
        assert "**E1** from Ann: Could not be read." in text
    assert "Not weighed: it could not be read." in transcript(debate)
    assert "ith E1" not in transcript(debate)
    assert "reopen" not in [each.command for each in brief_view(debate, debate.brief).buttons]


async def test_the_debate_waits_for_a_file_alone_and_restarts_once_it_is_read(board, model):
    arrived = asyncio.Event()

    async def download():
        await arrived.wait()
        return b"The load test failed."

    debate_id, held = await in_round_two(board, model)
    await post(board, debate_id, Upload("notes.txt", 21, download))
    held.release()
    waiting = await board.until(debate_id, lambda debate: debate.latest_round.closed)
    arrived.set()
    debate = await board.ended(debate_id)

    assert "Nothing runs again until this has been read." in transcript(waiting)
    assert "Round 2 again, with E1" in transcript(debate)
    assert (await exported(board))[0] == ["weighed"]


@pytest.mark.parametrize(("file", "briefs"), [(SCAN, 1), (Upload.of("a.txt", b"It failed."), 2)])
async def test_a_file_alone_reopens_a_debate_only_if_it_can_be_read(board, model, file, briefs):
    debate_id = (await board.decide(rounds=0)).id
    await board.context().participant.give_evidence(
        await board.engine.storage.log.summary(debate_id), "", [file]
    )
    await board.ended(debate_id)

    assert len(model.calls_for("brief")) == briefs


async def test_words_beside_an_unreadable_file_are_weighed_without_it(board, model):
    debate_id, _ = await in_round_two(board, model)
    await post(board, debate_id, SCAN, "The audit failed.")
    debate = await board.ended(debate_id)

    assert debate.brief.evidence == (1,)
    assert "**E1**: scan.pdf could not be read." in shown(debate)


async def test_evidence_before_any_answer_is_not_said_to_have_changed_none(board, model):
    held = model.on("turn", always=True).hold()
    debate_id = await board.deliberate(rounds=0)
    await held.reached()
    await board.run("evidence", text="The audit failed.")
    held.release()
    debate = await board.ended(debate_id)

    assert "**E1**: Came before anyone had answered." in shown(debate)
    assert "choice changed" not in shown(debate)
    assert (await exported(board))[0] == ["before_answers"]


@pytest.mark.parametrize(
    ("turn", "brief", "said"),
    [
        ({"confidence": 0.4}, {}, "Confidence after E1: **Bob** 70% → 40%"),
        ({}, {"summary": "The bill is $6,604."}, "**E1**: The recommendation takes 6,604 from it."),
        (
            {},
            {"effects": [{"evidence": "E1", "change": "The saving rose to $3,700."}]},
            "**E1**: The saving rose to $3,700.",
        ),
    ],
)
async def test_what_it_changed_includes_confidence_and_figures(board, model, turn, brief, said):
    model.on("brief").answer(**{"effects": []} | brief)
    debate_id, _ = await in_round_two(board, model)
    await board.until(debate_id, lambda debate: "bob" in debate.latest_round.turns)
    model.on("turn", member="Bob").answer(**turn)
    await board.run("evidence", text="November's bill was $6,604.")
    debate = await board.ended(debate_id)

    assert said in shown(debate)
    assert "choice changed" not in shown(debate)


async def test_an_answer_that_keeps_its_option_and_changes_its_figure_has_changed(board, model):
    model.on("turn", member="Bob", always=True).answer(
        answer=lambda call: f"Ship to {5 if 'audit' in call.prompt else 50}% of users"
    )
    debate_id, _ = await in_round_two(board, model)
    await board.until(debate_id, lambda debate: "bob" in debate.latest_round.turns)
    await board.run("evidence", text="The audit failed.")

    said = shown(await board.ended(debate_id))
    assert "After E1, **Bob**: “Ship to 50% of users” → “Ship to 5% of users”" in said


async def test_agreement_that_evidence_brought_is_not_called_agreement_from_the_start(board, model):
    model.on("turn", member="Bob").answer(answer=WAIT)
    held = model.on("turn", member="Alice").hold()
    debate_id = await board.deliberate(rounds=0)
    await held.reached()
    await board.until(debate_id, lambda debate: "bob" in debate.latest_round.turns)
    await board.run("evidence", text="The audit passed.")

    assert "2 of 3 agree, given the evidence" in shown(await board.ended(debate_id))


async def test_a_brief_that_rested_on_withdrawn_evidence_says_so_first(board, model):
    debate_id, _ = await in_round_two(board, model)
    await board.run("evidence", text="The audit failed.")
    await board.ended(debate_id)
    await board.run("withdraw", debate=debate_id, number=1)
    debate = await board.engine.journal.load(debate_id)
    view, (statuses, markdown) = brief_view(debate, debate.brief), await exported(board)
    projection = Projection(debate.id, debate.entries[0])
    *_, last = (event for entry in debate.entries for event in projection.events(entry))

    notice = "This brief rested on E1, since withdrawn."
    assert view.text.startswith(f"⚠ **{notice}")
    assert f"## Recommendation: {SHIP}\n\n⚠ **{notice}" in markdown
    assert notice in card(debate).text
    assert last.worded.notices[0].startswith(notice)
    assert "Round 2 again, with E1 (since withdrawn)" in transcript(debate)
    assert (statuses, view.buttons[-1].command) == (["withdrawn"], "reopen")

    await board.run("reopen", debate=debate_id)
    revised = await board.ended(debate_id)
    assert "Round 3, without E1" in transcript(revised)
    assert transcript(revised).count(notice) == 1
    assert "**E1**: Withdrawn." in shown(revised)
