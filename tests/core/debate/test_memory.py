"""Facts are remembered, and a correction replaces the old one everywhere."""

from dataclasses import replace

from council_core.conversation.summons import Posted, Summons
from council_core.conversation.uploads import Upload
from council_core.domain.debate.user_actions import MAX_RESTARTS
from tests.core.debate.test_window import size_of
from tests.room import caller, transcript
from tests.scripts import WAIT, in_round, verdict

TERMS = "The guaranteed minimum is 250 a day."
FOLLOW_UP = "And what about the other one?"
BEN = caller("Ben")


async def decided_with(room, *texts, question="Should we sign at $1.60 each?", **options):
    debate = await room.decide(question, rounds=0)
    for text in texts:
        await room.run("evidence", BEN, text=text, **options)
        debate = await room.ended(debate.id)
    return debate


async def follow_up(room, model, question=FOLLOW_UP, by=None, **options):
    """What the writer of a new debate's brief is told."""
    await room.decide(question, by, rounds=0, **options)
    return model.calls[-1].prompt


async def test_a_follow_up_gets_the_facts_and_so_does_the_one_after_it(board, model):
    question = "We bake bread. " * 50 + "Flour costs $0.70. Should we sign?"
    bill = Upload.of("bill.txt", b"Delivery is $600 a month.")
    first = await decided_with(board, TERMS, question=question, file=bill)

    told = await follow_up(board, model)
    assert f"from Ben on {first.day}: {TERMS}" in told
    assert "Flour costs $0.70." in told
    assert "Delivery is $600 a month." in told
    assert TERMS in await follow_up(board, model, "Would a later start help?")

    await board.run("forget", debate=first.id)
    told = await follow_up(board, model)
    assert not any(fact in told for fact in (TERMS, "Flour", "Delivery"))


async def test_a_follow_up_gets_the_discussion_that_the_earlier_debate_was_asked_in(board, model):
    async def read():
        return [Posted("Priya", TERMS)]

    called_in = replace(board.context(), summons=Summons(read))
    await board.ended(await called_in.questions.open_debate("Sign?", None, rounds=0))

    assert f"Priya: {TERMS}" in await follow_up(board, model)


async def test_what_was_corrected_or_withdrawn_after_the_brief_is_not_remembered(board, model):
    model.on("brief", times=3).answer(summary="With 250 a day and net-45, it pays.")
    first = await decided_with(board, TERMS, "They pay net-45.")
    await board.app.intake.correct(first.id, 1, "The guaranteed minimum is 300 a day.")
    await board.run("withdraw", debate=first.id, number=2)

    told = await follow_up(board, model)
    assert "300 a day" in told
    assert "250 a day" not in told
    assert "net-45" not in told


async def test_someone_elses_decision_is_shown_only_if_it_is_related(board, model):
    await decided_with(board, TERMS, question="Should we sign the croissant contract?")

    assert "croissant" not in await follow_up(board, model, "Which laptop is best?", caller("Cy"))
    assert TERMS in await follow_up(board, model, "Renew the croissant contract?", caller("Di"))
    told = await follow_up(board, model)
    assert TERMS in told
    assert "laptop" not in told


async def test_evidence_given_in_private_is_not_remembered_elsewhere(board, model):
    insider = caller(channel="secret", private_to="secret")
    first = await board.decide(by=insider, council="Board", rounds=0)
    await board.run("evidence", insider, text=TERMS)
    await board.ended(first.id)

    assert TERMS not in await follow_up(board, model, first.opened.question)
    assert TERMS in await follow_up(board, model, by=insider, council="Board")


async def test_an_earlier_debates_newest_evidence_is_kept_when_it_cannot_all_fit(board, model):
    first = await decided_with(board)
    for number in range(1, 61):
        text = f"Fact {number}: " + "The ovens are old. " * 20
        await board.app.intake.add(first.id, first.opened.starter, text, reopen=False)

    told = await follow_up(board, model)
    assert "Fact 60:" in told
    assert "older, left out" in told
    assert max(map(size_of, model.calls)) <= 8192


async def test_a_correction_replaces_the_figure_in_the_framing_the_crux_and_the_options(
    board, model
):
    old, new = "Ship within 19 months", "Ship within 14 months"
    model.on("frame").answer(
        framing="Whether 19 months is enough.",
        options=[old, WAIT],
        constraints=["19 months of cash"],
        criteria=["Payback in 19 months"],
    )
    model.on("turn", always=True).answer(answer="The first", option="A")
    model.on("ballot", always=True).answer(choice="A")
    everyone = ["[MB1]", "[MB2]", "[MB3]"]
    options = [
        {"id": "A", "label": old, "members": everyone},
        {"id": "B", "label": WAIT, "members": []},
    ]
    model.on("review").answer(disagreement="Is 19 months long?", options=options)
    restated = [{**options[0], "label": new}, options[1]]
    model.on("review").answer(framing="Whether 14 months is enough.", options=restated)
    held = model.on("turn", when=in_round(2)).hold()
    debate_id = await board.deliberate(rounds=1)
    await held.reached()
    await board.run("evidence", text="Correction: the runway is 14 months.")
    debate = await board.ended(debate_id)

    later = [call for call in model.calls if "Correction:" in call.prompt]
    assert not any("19 months" in call.prompt.replace(old, "") for call in later)
    assert "19 months" not in model.calls[-1].prompt
    assert "Whether 14 months is enough." in model.calls[-1].prompt
    assert "19 months" not in transcript(debate)
    assert verdict(debate) == new
    assert "Whether 14 months is enough." in transcript(debate)


async def test_evidence_that_had_to_wait_is_seen_by_the_next_review(board, model):
    model.on("review", always=True).answer(
        disagreement=lambda call: "Is $6,604 fair?" if "$6,604" in call.prompt else "No bill."
    )
    held = model.on("turn", member="Carol", always=True, when=in_round(1)).hold()
    debate_id = await board.deliberate(rounds=1)
    for count in range(1, MAX_RESTARTS + 2):
        await model.until(lambda count=count: len(held.calls) == count)
        bill = Upload.of("bill.txt", b"November: $6,604") if count > MAX_RESTARTS else None
        await board.run("evidence", text=f"Fact {count}.", file=bill)
    held.release()
    debate = await board.ended(debate_id)

    assert len(debate.attempts) == MAX_RESTARTS + 2
    assert "Round 2, with E4" in transcript(debate)
    assert "Is $6,604 fair?" in transcript(debate)
    assert "No bill." not in transcript(debate)
    assert debate.brief.evidence == (1, 2, 3, 4)
