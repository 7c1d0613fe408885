"""A thread says each thing once, and only what a reader can make sense of."""

import pytest

from council_core.conversation.uploads import Upload
from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import fold
from council_core.domain.usage import Usage
from council_core.presentation.views.card import card
from council_core.presentation.views.thread import thread
from tests.room import caller, transcript
from tests.scripts import SHIP, WAIT, hold_views, tag_of

FACT = "The load test failed."


async def opening(board, model, *, heard):
    """A debate whose openings are under way, with two of them shown or none."""
    held = (model.on("turn", member="Carol") if heard else model.on("turn", always=True)).hold()
    debate_id = await board.deliberate(rounds=0)
    await held.reached()
    await board.until(debate_id, lambda now: len(now.latest_turns) == 2 * heard)
    return debate_id, held


@pytest.mark.parametrize("heard", [True, False])
async def test_a_restart_is_announced_once_and_only_if_anyone_had_spoken(board, model, heard):
    debate_id, held = await opening(board, model, heard=heard)
    await board.run("evidence", text=FACT)
    held.release()
    debate = await board.ended(debate_id)

    assert len(debate.attempts) == 2
    assert "Taken as evidence." in transcript(debate)
    assert transcript(debate).count("Round 1") == heard


async def test_evidence_that_nobody_argued_with_leaves_no_trace_in_a_heading(board, model):
    debate_id, _ = await opening(board, model, heard=True)
    again = model.on("turn", always=True).hold()
    await board.run("evidence", text=FACT)
    await again.reached()
    await board.run("withdraw", number=1)
    again.release()

    assert "**Round 1 again**" in transcript(await board.ended(debate_id))


@pytest.mark.parametrize(("carols", "marked"), [(SHIP, ["Carol"]), (WAIT, [])])
async def test_only_a_member_that_argues_against_its_own_view_still_backs_it(
    board, model, carols, marked
):
    hold_views(model, {"Carol": carols})

    posts = thread(await board.decide(rounds=1))

    assert [p.speaker.name for p in posts if f"Still backs: {SHIP}" in p.view.footer] == marked
    assert not any("Own view" in post.view.footer for post in posts)


@pytest.mark.parametrize("name", ["Alice", "Bob"])
async def test_a_member_whom_the_moderator_questions_answers_the_challenge(board, model, name):
    hold_views(model, {})
    model.on("turn", always=True).answer(confidence=0.8)
    probe = {"kind": "probe", "text": "At what cost?"}
    model.on("review").answer(interventions=lambda call: [probe | {"member": tag_of(name)(call)}])

    debate = await board.decide()

    assert set(debate.latest_round.turns) == {"carol", name.lower()}
    assert f"**{name}**, answer this: At what cost?" in transcript(debate)


async def test_the_ballot_gets_a_post_only_to_say_why_it_comes_early(board, model):
    assert "Sealed ballot" not in transcript(await board.decide(rounds=0))
    hold_views(model, {})
    model.on("turn", always=True).answer(confidence=0.5)
    assert "**Sealed ballot**\nThe members agree" in transcript(await board.decide())


async def test_the_framing_is_asked_for_as_a_whole_question(board, model):
    await board.decide(rounds=0)

    assert "as one direct question" in model.calls_for("frame")[0].prompt


async def test_a_file_that_was_read_with_a_warning_is_still_named(board, model):
    debate_id, held = await opening(board, model, heard=False)
    data = ("日期,营业额,备注\n" + "十月一日,4200,国庆节客人很多\n" * 20).encode("gb18030")
    await board.app.intake.add(debate_id, caller().person, FACT, [Upload.of("till.csv", data)])
    held.release()

    assert "📎 till.csv\n⚠ Its encoding was guessed" in transcript(await board.ended(debate_id))


async def test_the_card_says_that_its_estimate_was_raised(board):
    debate = await board.decide(rounds=0)
    first, tokens = debate.entries[0], debate.opened.estimate.tokens

    def footer(tokens):
        revised = ev.Estimated(usage=Usage(input_tokens=tokens))
        return card(fold(debate.id, [first, ev.Entry(seq=2, at=first.at, event=revised)])).footer

    assert "(raised, as the debate has grown)" in footer(tokens * 2)
    assert "raised" not in footer(tokens // 2)


async def test_a_votes_margin_has_no_sign_and_says_if_it_is_weighted(board, model):
    model.on("vote", always=True).answer(vote="reject")

    assert "· margin 3\n" in (await board.run("vote", proposal="Freeze")).text
    await board.run("edit", voting="weighted")
    weighted = await board.run("vote", proposal="Freeze")
    assert "· a lead of 3 once the votes are weighted\n" in weighted.text
