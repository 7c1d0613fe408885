import pytest

from council_core.conversation.addressing import replied_to
from council_core.conversation.thread_history import turn_key
from council_core.conversation.uploads import Upload
from council_core.domain.debate import events as ev
from council_core.domain.people import Payer, Surface
from council_core.ports.ledger import Scope
from council_core.presentation.views.thread import thread
from council_core.presentation.wire.projection import Projection
from tests.refusals import refused
from tests.room import caller, transcript
from tests.scripts import hold_views, in_round, turns_in
from tests.standins.models import Failure

BEN = caller("Ben")


@pytest.fixture
async def board(room, model):
    await room.seat()
    hold_views(model)
    return room


async def ask(room, debate_id, text, *, by=BEN, origin="1", wait=True, **more):
    ctx = room.context(by)
    given = {"request": False, "member": None, "origin": origin} | more
    await ctx.participant.ask_council(await ctx.find.summary(debate_id), text, **given)
    if wait:
        await room.app.answers.drain()
    return await room.app.debates.load(debate_id)


def answers(debate):
    return [post for post in thread(debate) if post.key.startswith("aside:")]


async def test_a_question_goes_to_whom_it_addresses(board, model):
    model.on("turn", member="Bob").answer(answer="Ship", reasoning="Rollbacks take 40 minutes.")
    debate = await board.decide(rounds=0)
    under_alice = turn_key(debate.rounds[0].opened, "alice")
    cases = [
        ("Are you sure?", {"replies_to": under_alice, "member": "bob"}, "Alice"),
        ("Is Bob right?", {"replies_to": under_alice}, "Alice"),
        ("@carol, is that right?", {"replies_to": under_alice}, "Carol"),
        ("我想问Carol为什么", {"member": "bob"}, "Carol"),
        ("Is the bobsleigh ready?", {"member": "alice"}, "Alice"),
        ("Where is the 40 from?", {"member": "nobody"}, "Bob"),
        ("Why?", {}, "Bob"),
        ("Draft the email to Alice", {"request": True, "member": "bob"}, "Synthesizer"),
    ]

    for origin, (text, given, _) in enumerate(cases):
        debate = await ask(board, debate.id, text, origin=str(origin), **given)

    assert [post.speaker.name for post in answers(debate)] == [name for *_, name in cases]
    assert (debate.epoch, debate.running) == (0, False)


async def test_a_request_is_written_from_the_whole_debate_at_any_length(board, model):
    model.on("brief").answer(risks=["The cache is cold."])
    model.on("request").answer(reply="Dear finance. " * 1000)
    debate = await board.decide()

    debate = await ask(board, debate.id, "Draft the email.", request=True)

    [call], [post] = model.calls_for("request"), answers(debate)
    turns = [turn.reasoning for each in debate.rounds for turn in each.turns.values()]
    assert len(turns) > 3
    assert all(f">\n{turn}" in call.prompt for turn in turns)
    assert "The cache is cold." in call.prompt
    assert post.view.text == ("Dear finance. " * 1000).strip()


async def test_a_follow_up_waits_for_the_answer_before_it_and_sees_waiting_evidence(board, model):
    first = model.on("reply").answer(reply="Monday is a holiday.").hold()
    debate = await board.decide(rounds=0)
    bill = Upload.of("bill.txt", b"Extended support costs 1728 dollars.")
    await board.app.intake.add(debate.id, BEN.person, "The bill came.", [bill], reopen=False)
    await board.app.intake.drain()

    await ask(board, debate.id, "Why wait?", wait=False)
    await first.reached()
    await ask(board, debate.id, "And what does support cost?", origin="2", wait=False)
    first.release()
    await board.app.answers.drain()

    prompt = model.calls[-1].prompt
    assert all(each in prompt for each in ("Monday is a holiday.", "The bill came.", "1728"))


async def test_a_slow_answer_holds_up_nothing_and_recalls_its_question(board, model):
    turn, slow = model.on("turn", member="Bob").hold(), model.on("reply").hold()
    debate_id = await board.deliberate()
    await turn.reached()
    await ask(board, debate_id, "Why wait?", wait=False)
    await slow.reached()
    await ask(board, debate_id, "Who pays?", by=caller("Cy"), origin="2", wait=False)
    await board.until(debate_id, lambda now: answers(now))
    turn.release()
    await board.ended(debate_id)
    slow.release()

    debate = await board.until(debate_id, lambda now: not now.unanswered)

    assert ["asks:" in post.view.text for post in answers(debate)] == [False, True]
    assert {call.purpose for call in model.calls if "Why wait?" in call.prompt} == {"reply"}


async def test_a_message_heard_twice_is_answered_once(board, model):
    debate = await board.decide(rounds=0)

    for wait in (False, True, True):
        debate = await ask(board, debate.id, "Why?", wait=wait)

    assert len(answers(debate)) == len(model.calls_for("reply")) == 1


async def test_a_failure_is_one_line_however_often_it_repeats(board, model):
    debate = await board.decide(rounds=0)
    model.on("reply", always=True).fail(Failure.BAD_KEY)

    for origin in "12":
        debate = await ask(board, debate.id, "Bob, why?", origin=origin)

    [post] = answers(debate)
    assert post.view.text.startswith("Bob could not answer.")
    assert "\n" not in post.view.text
    assert not debate.unanswered


async def test_the_asker_pays_and_is_rate_limited(open_room, model):
    room = await open_room(COUNCIL_RATE_LIMIT=2)
    debate = await room.decide(rounds=0)
    on_discord = caller("Ben", surface=Surface.DISCORD)

    async def spent(by):
        return (await room.engine.meter.totals(Payer("local", by.person))).get(Scope.PERSON)

    before = await spent(caller())
    for origin in "112":
        await ask(room, debate.id, "Why?", by=on_discord, origin=origin)
    with refused("RATE_LIMITED"):
        await ask(room, debate.id, "Why?", by=on_discord, origin="3")

    assert await spent(caller()) == before
    assert (await spent(BEN)).tokens > 0


async def test_a_question_that_is_too_long_is_refused(board):
    debate = await board.decide(rounds=0)

    with refused("TEXT_TOO_LONG", match="at most 4,000"):
        await ask(board, debate.id, "why " * 1001)


async def test_templates_answer_and_say_so(open_room, model):
    room = await open_room(templates=True)
    debate = await room.decide(rounds=0)

    await ask(room, debate.id, "Why?")
    debate = await ask(room, debate.id, "Draft it.", request=True, origin="2")

    assert ["template" in post.view.footer for post in answers(debate)] == [True, True]
    assert model.calls == []


async def test_the_ask_command_takes_a_request_and_programs_get_it_as_a_reply(board, model):
    model.on("request").answer(reply="Dear finance.")
    debate = await board.decide(rounds=0)

    await board.run("ask", member="synthesizer", question="Draft it.", debate=debate.id)

    entries = await board.app.debates.entries(debate.id)
    projection = Projection(debate.id, entries[0])
    *_, last = (event for entry in entries for event in projection.events(entry))
    assert (last.type, last.question, last.text) == ("agent:reply", "Draft it.", "Dear finance.")
    assert isinstance(entries[-2].event, ev.CouncilAsked)


@pytest.mark.parametrize(("number", "told"), [(1, "in round 1"), (2, "since been withdrawn")])
async def test_evidence_says_which_turn_it_replies_to(board, model, number, told):
    held = model.on("turn", member="Carol", when=in_round(2)).hold()
    debate_id = await board.deliberate(rounds=1)
    await held.reached()
    debate = await board.until(debate_id, lambda now: now.latest_round.turns)
    member, withdrawn = next(iter(debate.latest_round.turns.items()))
    target = replied_to(debate, turn_key(debate.rounds[number - 1].opened, member))

    await board.app.intake.add(debate_id, BEN.person, "It is 12, not 40.", replies_to=target)
    debate = await board.ended(debate_id)

    prompt = turns_in(model, 2)[-1].prompt
    [line] = [each for each in prompt.split("\n") if "E1 was written in reply" in each]
    assert told in line
    assert "[MB" in line
    assert withdrawn.reasoning not in prompt
    assert f"from **Ben**, replying to **{debate.seat(member).name}**: It is 12" in transcript(
        debate
    )
