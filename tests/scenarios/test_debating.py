"""A council and its debate, the same on every platform."""

from tests import samples
from tests.adapters.documents import writers
from tests.adapters.documents.reading import zipped
from tests.scenarios.stage import QUESTION, showing, turns
from tests.scripts import SHIP, WAIT


async def test_a_council_is_made_debates_and_votes(stage):
    await stage.seat()
    roster = await stage.ben.command(stage.channel, "show")
    assert all(name in roster.text for name in ("Board", "Alice", "Bob", "Carol"))

    thread = await stage.deliberate(rounds=1)
    brief = await stage.brief(thread)

    assert sorted(turns(thread)) == ["Alice", "Alice", "Bob", "Bob", "Carol", "Carol"]
    assert {m.author for m in showing(thread, "Carol speaks")} == {"Carol"}
    assert len({m.face for m in showing(thread, " speaks in")}) == 3
    assert brief is thread.messages[-1]
    assert SHIP in brief.text
    assert QUESTION in thread.starter.text
    assert "2 of 3" in thread.starter.text
    assert "Stop" not in thread.starter.buttons

    await stage.ann.command(stage.channel, "vote", proposal="Freeze features")
    await stage.sees(stage.channel, "Approved: Freeze features", "Alice")
    assert stage.chat.refusals == []


async def test_peoples_votes_stand_beside_the_councils(stage):
    await stage.seat()
    await stage.ann.command(stage.channel, "vote", proposal="Freeze features")
    vote = await stage.sees(stage.channel, "Freeze features", "Alice")

    await stage.ann.press(vote, "Approve")
    await stage.ann.press(vote, "Reject")
    await stage.ben.press(vote, "Reject")

    await stage.chat.until(lambda: "2 reject" in vote.text)
    assert "approved" in vote.text.lower()
    assert showing(stage.channel, "Freeze features") == [vote]


async def test_only_its_starter_stops_a_debate_and_it_can_be_reopened(stage):
    thread, carol = await stage.held_debate()

    refused = await stage.ben.press(thread.starter, "Stop")
    assert refused.ephemeral
    assert "starter or an admin" in refused.text
    await stage.ann.press(thread.starter, "Stop")
    ending = await stage.sees(thread, "Stopped by Ann")
    await carol.calls[0].closed.wait()
    assert sorted(turns(thread)) == ["Alice", "Bob"]

    await stage.ben.press(ending, "Reopen")
    await stage.brief(thread)
    assert showing(thread, "Reopened by", "Ben")
    assert "Reopen" not in ending.buttons
    assert stage.chat.refusals == []


async def test_a_member_answers_a_question_without_a_restart(stage):
    thread, carol = await stage.held_debate()
    stage.model.on("reply").answer(reply="Because the tests are green.")

    pressed = await stage.ben.press(showing(thread, "Board")[0], "Ask a member")
    await stage.ben.submit(pressed.form, member="Bob", question="Why so sure?")

    answer = await stage.sees(thread, "Why so sure?", "Because the tests are green.")
    assert answer.author == "Bob"
    assert not carol.calls[0].cancelled


async def test_the_brief_cites_page_40_of_a_pdf(stage):
    fact = "The Friday release window closes at noon because of the billing freeze."
    pages = [f"Chapter {n} describes office furniture. " * 30 for n in range(1, 61)]
    pages[39] = fact

    def cite(call):
        refs = call.schema["properties"]["sources"]["items"]["properties"]["ref"]["enum"]
        before = call.prompt[: call.prompt.index(fact)]
        return [{"ref": max(refs, key=lambda ref: (before.rfind(ref), len(ref))), "quote": fact}]

    stage.model.on("brief").answer(sources=cite)
    await stage.seat()
    thread = await stage.deliberate(file={"handbook.pdf": samples.pdf(pages)})

    assert "✓ E0, handbook.pdf, page 40" in (await stage.brief(thread)).text


async def test_an_archive_is_read_file_by_file_and_the_thread_says_what_was_not(stage):
    files = {
        "costs.xls": writers.xls_table([["Item", "Cost"], ["Rent", "1200"]], []),
        "terms.odt": writers.odt(writers.odf_runs(["The fee is ", ("90", "struck"), " 60."])),
        "memo.ogg": b"OggS" + bytes(99),
    }
    await stage.seat()
    thread = await stage.deliberate(file={"offer.zip": zipped(files)})
    await stage.brief(thread)

    prompt = stage.model.calls_for("turn")[0].prompt
    assert "| Rent | 1200 |" in prompt
    assert "The fee is ~~90~~ 60." in prompt
    await stage.sees(thread, "is a voice note")


async def test_two_workspaces_see_nothing_of_each_other(stage):
    other = stage.chat.add_workspace("Globex")
    lobby, zed = other.add_channel("lobby"), other.add_person("Zed", admin=True)
    await stage.platform.install(stage, zed)
    thread, _ = await stage.held_debate()
    debate = await stage.debate(thread)

    assert "Board" not in (await zed.command(lobby, "list")).text
    assert "no council" in (await zed.command(lobby, "show", council="Board")).text
    assert "no debate" in (await zed.command(lobby, "stop", debate=debate.id)).text
    assert QUESTION not in (await zed.command(lobby, "history")).text
    assert (await stage.debate(thread)).running


async def test_a_private_channels_debates_are_found_only_there(stage):
    secret = stage.space.add_channel("leads", private=True)
    await stage.seat(channel=secret)
    await stage.brief(await stage.deliberate(channel=secret))

    assert QUESTION in (await stage.ann.command(secret, "history")).text
    assert QUESTION not in (await stage.ann.command(stage.channel, "history")).text


async def test_the_message_menu_asks_the_council(stage):
    await stage.seat()
    message = await stage.ben.say(stage.channel, "I say we wait a week.")

    opened = await stage.ann.menu(message, "Ask the council about this")
    await stage.ann.submit(opened.form)

    await stage.model.until(lambda: stage.model.calls_for("turn"))
    assert "I say we wait a week." in stage.model.calls_for("turn")[0].prompt


async def test_nothing_pings_and_no_link_hides(stage):
    loud = f"@everyone <!channel> <@{stage.ben.id}> see [the docs](https://evil.example/x)"
    stage.model.on("turn", member="Alice").answer(reasoning=loud, answer=WAIT)
    await stage.seat()
    thread = await stage.deliberate("Should we tell @everyone today?")
    await stage.brief(thread)

    [turn] = showing(thread, "the docs")
    assert "https://evil.example/x" in turn.text
    assert "](" not in turn.text
    assert stage.chat.pings == []
