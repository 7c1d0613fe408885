"""Prompts fit the model's window, and start alike so that providers can cache them."""

import json

import pytest

from council_core.conversation.uploads import Upload
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.prompting.tokens import shortened, tokens_in
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.summary import Status
from council_core.domain.debate.values import Attachment
from council_core.ports.models import Image, ModelProfile
from tests.room import transcript
from tests.scripts import hold_views, turns_in
from tests.standins.models import Failure


def size_of(call):
    """In tokens of three bytes, with the schema and the room for the answer."""
    return (
        len((call.prompt + json.dumps(call.schema, separators=(",", ":"))).encode()) // 3
        + call.room
    )


async def debate_with(room, model, replies):
    held = model.on("turn").hold()
    debate_id = await room.deliberate(rounds=1)
    await held.reached()
    await room.until(debate_id, lambda debate: debate.context)
    await room.run("stop")
    for text in replies[:-1]:
        await room.app.intake.add(
            debate_id, (await room.ended(debate_id)).opened.starter, text, reopen=False
        )
    await room.run("evidence", text=replies[-1])
    return await room.ended(debate_id)


@pytest.mark.parametrize(
    "words", ["The load test failed again. " * 5, "负载测试再次失败。" * 16, "41,207.55; " * 13]
)
async def test_many_replies_fit_a_small_window_and_the_brief_says_what_was_left_out(
    board, model, words
):
    debate = await debate_with(board, model, [f"Fact {n}: {words}" for n in range(1, 126)])

    assert (debate.status, debate.brief.absent) == (Status.COMPLETE, {})
    assert max(map(size_of, model.calls)) <= 8192
    assert all(f"Fact 125: {words.strip()}" in call.prompt for call in model.calls_for("ballot"))
    assert "The evidence from E1 to E" in model.calls[-1].prompt
    assert "did not fit in the model's window" in transcript(debate)


async def test_a_large_council_with_long_turns_fits_a_tiny_window(open_room, model):
    room = await open_room(COUNCIL_MODEL_WINDOW=4096)
    await room.seat({f"Member {n}": "analyst" for n in range(12)})
    hold_views(model)
    model.on("turn", always=True).answer(reasoning=lambda call: f"{call.number} " + "Words. " * 140)
    debate = await room.decide("Should we ship on Friday? " + "It matters. " * 250, rounds=1)

    assert (debate.status, debate.brief.absent) == (Status.COMPLETE, {})
    assert max(map(size_of, model.calls)) <= 4096
    assert turns_in(model, 2)[0].prompt.count("</turn>") == 12


LONG_QUESTION = "We sell tents. " + "The stock of 40 is counted weekly. " * 168 + "Should we ship?"


async def test_the_longest_question_is_read_whole_in_the_default_window(board, model):
    debate = await board.decide(LONG_QUESTION, rounds=0)

    assert all(LONG_QUESTION in call.prompt for call in model.calls_for("turn"))
    assert debate.brief.caveats == ()


async def test_a_question_that_does_not_fit_keeps_both_ends_and_everyone_is_told(open_room, model):
    room = await open_room(COUNCIL_MODEL_WINDOW=4096)
    await room.seat()
    debate = await room.decide(LONG_QUESTION, rounds=0)

    for words in ("We sell tents.", "Should we ship?", "The middle of the question is left out"):
        assert all(words in call.prompt for call in model.calls)
    assert "The middle of the question did not fit" in transcript(debate)


async def test_no_picture_is_shown_where_there_is_no_room(board):
    debate = await board.decide(rounds=0)
    files = tuple(Attachment(name=name, image=name) for name in "abc")
    debate.evidence[1] = Evidence(1, debate.opened.starter, "", None, 0, (), files, admitted=True)
    sources = PromptSources(debate, images=[(name, Image("image/png", b"")) for name in "abc"])

    profile = ModelProfile(8192, sees_images=True)
    assert [len(sources.select(room, profile).images) for room in (9000, 100, -100)] == [3, 0, 0]


async def test_a_prompt_that_proves_too_long_is_shrunk_and_asked_again(board, model):
    model.on(when=lambda call: len(call.prompt) > 7000, always=True).fail(Failure.TOO_LONG)
    debate = await debate_with(
        board, model, [f"Fact {n}: {'The test failed. ' * 9}" for n in range(30)]
    )

    assert any(call.status == 400 for call in model.calls)
    assert (debate.status, debate.brief.absent) == (Status.COMPLETE, {})
    assert "synthesizer was absent" not in transcript(debate)


async def test_every_call_starts_with_the_same_question_and_sources(open_room, model):
    room = await open_room(COUNCIL_MODEL_WINDOW=32_000)
    await room.seat({"Alice": "analyst", "Rita": "researcher", "Carol": "critic"})
    hold_views(model)
    rules = " ".join(f"Rule {n} says that we ship on Friday with care." for n in range(1500))
    await room.decide(file=Upload.of("rules.txt", rules.encode()))

    assert len({call.prompt.partition("is silent.")[0] for call in model.calls}) == 1
    assert {call.member for call in model.calls if "only you are shown" in call.prompt} == {"Rita"}


@pytest.mark.parametrize("text", ["word " * 500, "数" * 500, "1,2;" * 500, "🙂" * 500])
@pytest.mark.parametrize("tokens", [0, 5, 100])
def test_a_shortened_text_keeps_its_start_and_fits(text, tokens):
    cut = shortened(text, tokens)

    assert cut.endswith("…")
    assert text.startswith(cut[:-1])
    assert tokens // 2 <= tokens_in(cut) <= tokens + 2
