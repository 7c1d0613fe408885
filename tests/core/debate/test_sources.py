"""Files, memory, and quotes that are checked."""

import asyncio
import io

import pytest
from PIL import Image, ImageDraw

from council_core.conversation.uploads import Upload
from council_core.domain.debate.values import QuoteStatus
from council_core.domain.erasure.rewriting import unused
from council_core.presentation.messages import explain
from council_core.services.knowledge.citations import is_quoted
from tests import samples
from tests.refusals import refused
from tests.room import FastClock, caller, transcript
from tests.scripts import SHIP, hold_views, in_round, turns_in, verdict

FACT = "The Friday freeze forbids us to ship after noon."


@pytest.fixture
async def room(open_room):
    """Files are read in real time, so on a busy machine a faster clock would give up on them."""
    return await open_room(clock=FastClock(speed=3))


def handbook():
    pages = [f"Chapter {n} is about the office plants and their watering." for n in range(1, 61)]
    pages[39] = FACT
    return Upload.of("handbook.pdf", samples.pdf(pages))


async def test_the_round_stops_before_a_file_is_read_and_the_brief_cites_its_page(board, model):
    arrived, file = asyncio.Event(), handbook()

    async def slowly():
        await arrived.wait()
        return await file.download()

    held = model.on("turn").hold()
    cited = [{"ref": "E1", "quote": "forbids us to ship after noon"}]
    model.on("turn", when=lambda call: FACT in call.prompt).answer(sources=cited)
    debate_id = await board.deliberate(rounds=0)
    call = await held.reached()
    upload = Upload(file.name, file.size, slowly)
    receipt = asyncio.create_task(board.run("evidence", text="See this.", file=upload))
    await call.closed.wait()
    arrived.set()
    await receipt
    debate = await board.ended(debate_id)

    assert all(FACT in call.prompt for call in model.calls_for("ballot"))
    assert "Only part of E1, handbook.pdf is shown" in model.calls[-1].prompt
    assert [source.title for source in debate.brief.sources] == ["E1, handbook.pdf, page 40"]
    assert "Read by passage" in transcript(debate)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (lambda: Upload.of("scan.pdf", samples.pdf([None])), "scan"),
        (lambda: Upload.of("photo.png", samples.png()), "can see pictures"),
        (lambda: Upload("huge.pdf", 26 * 2**20, None), "25 MB"),
    ],
)
async def test_an_unreadable_file_is_named_and_the_debate_goes_on(board, file, cause):
    debate = await board.decide(file=file(), rounds=0)

    assert verdict(debate) == SHIP
    assert cause in explain(debate.evidence[0].attachments[0].problem)
    assert "⚠" in transcript(debate)


async def test_a_picture_goes_to_the_members_that_can_see(board, model):
    operator = caller(operator=True)
    await board.run(
        "add", operator, name="Iris", role="critic", perspective="x", model="openai/gpt-4o"
    )
    await board.decide(file=Upload.of("chart.png", samples.png()), rounds=0)

    assert [call.member for call in model.calls_for("turn") if call.images] == ["Iris"]
    assert "a picture that you cannot see" in turns_in(model, 1, "Bob")[0].prompt


def scanned_invoice():
    page, file = Image.new("RGB", (600, 200), "white"), io.BytesIO()
    for y, row in [(30, ["Item", "Debit", "Credit"]), (70, ["Refund", "", "9,100"])]:
        for x, words in zip((30, 230, 430), row, strict=True):
            ImageDraw.Draw(page).text((x, y), words, "black", font_size=24)
    page.save(file, "PDF")
    return Upload.of("invoice.pdf", file.getvalue())


@pytest.fixture
async def seeing(open_room, model):
    """A room in which Iris can see. Its clock is real, since OCR cannot be sped up to match."""
    room = await open_room(clock=FastClock(speed=1))
    await room.seat()
    hold_views(model)
    iris = {"name": "Iris", "role": "critic", "perspective": "x", "model": "openai/gpt-4o"}
    await room.run("add", caller(operator=True), **iris)
    return room


async def test_a_scan_goes_as_a_picture_to_those_who_see_and_by_ocr_to_the_rest(seeing, model):
    debate = await seeing.decide(file=scanned_invoice(), rounds=0)

    assert [call.member for call in model.calls_for("turn") if call.images] == ["Iris"]
    prompt = turns_in(model, 1, "Bob")[0].prompt
    assert "[Read by OCR" in prompt
    assert "| Item | Debit | Credit |\n| Refund |  | 9,100 |" in prompt
    assert "read by OCR, which can misread a figure" in transcript(debate)


async def test_a_scanned_page_among_text_is_kept_as_a_picture_of_its_own(seeing, model):
    debate = await seeing.decide(file=Upload.of("a.pdf", samples.pdf([FACT, None])), rounds=0)

    [file] = debate.evidence[0].attachments
    assert explain(file.problem) == "Only members that can see pictures read page 2."
    assert "a.pdf, page 2 is a picture, attached" in turns_in(model, 1, "Iris")[0].prompt
    assert FACT in turns_in(model, 1, "Bob")[0].prompt
    # Another copy of the file shares its text, but has pictures of its own to erase.
    scan = file.scans[0].model_copy(update={"key": "other"})
    copy = file.model_copy(update={"scans": (scan,)})
    assert [each.stored_as for each in unused(debate, [file, copy])] == [["other"]]


async def test_text_too_long_for_the_window_is_retrieved_by_passage(board, model):
    first = await board.decide(rounds=0)
    filler = "The plants need water on most days of the week. " * 400
    await board.run("evidence", text=f"{filler}\n\n{FACT}\n\n{filler}")
    debate = await board.ended(first.id)

    prompt = model.calls_for("ballot")[-1].prompt
    assert FACT in prompt
    assert len(prompt) < 8192 * 3
    assert "Read by passage, not whole: E1" in transcript(debate)


async def test_an_invented_quote_is_flagged_put_to_the_critic_and_kept_out(board, model):
    sources = [
        {"ref": "E0, note.txt", "quote": "shipping is encouraged"},
        {"ref": "E0, note.txt", "quote": "“friday  FREEZE forbids us”"},
        {"ref": "own knowledge", "quote": "A survey of release days"},
    ]
    model.on("turn", member="Bob", when=in_round(1)).answer(sources=sources)
    debate = await board.decide(file=Upload.of("note.txt", FACT.encode()), rounds=1)

    standings = [source.standing for source in debate.rounds[0].turns["bob"].sources]
    assert standings == [QuoteStatus.UNVERIFIED, QuoteStatus.VERIFIED, QuoteStatus.OWN_KNOWLEDGE]
    assert "⚠ Unverified" in transcript(debate)
    assert "own knowledge" in transcript(debate)
    challenged = [c.member for c in turns_in(model, 2) if "those words are not there" in c.prompt]
    assert challenged == ["Carol"]
    assert "shipping is encouraged" not in str(debate.brief.sources)


@pytest.mark.parametrize(
    ("quote", "there"),
    [
        ("it’s 40% slower", True),
        ("IT'S\u00a040 %\nslower", True),
        ("Under load … slower", True),
        ("a depend-\nable", True),
        ("dependable system", True),
        ("it's 4% slower", False),
        ("it's 40% faster", False),
        ("slower … Under load", False),
        ("…", False),
    ],
)
def test_a_quote_must_hold_the_same_words_in_order(quote, there):
    assert is_quoted(quote, "Under load it's 40% slower than a depend-\nable system.") is there


async def test_documents_are_recalled_until_forgotten_and_the_researcher_gets_most(room, model):
    await room.seat({"Alice": "analyst", "Rita": "researcher"})
    for number in range(10):
        await room.run("learn", text=f"Rule {number}: we ship on Friday only with approval.")
    await room.run("learn", file=Upload.of("freeze.txt", FACT.encode()))
    await room.decide(rounds=0)
    alice, rita = (turns_in(model, 1, name)[0].prompt for name in ("Alice", "Rita"))

    assert 0 < alice.count("</source>") < rita.count("</source>")
    assert FACT in rita

    await room.run("forget", document="FREEZE.txt")
    await room.decide(rounds=0)
    assert FACT not in turns_in(model, 1, "Rita")[-1].prompt


async def test_a_follow_up_knows_the_last_brief_and_may_depart_from_it(board, model):
    model.on("brief").answer(summary="The canary is healthy.")
    first = await board.decide(rounds=0)
    model.on("brief").answer(departs_from="Last time we chose to ship.")
    second = await board.decide("And what about the other one?", rounds=0)

    assert "The canary is healthy." in model.calls_for("turn")[-1].prompt
    assert "Last time we chose to ship." in transcript(second)
    await board.run("vote", proposal="Tell the customers")
    assert "And what about the other one?" in model.calls_for("vote")[0].prompt

    await board.run("forget", debate=first.id)
    await board.decide(rounds=0)
    assert "The canary is healthy." not in model.calls_for("turn")[-1].prompt


async def test_what_is_private_stays_in_its_channel(board, model):
    insider = caller(channel="secret", private_to="secret")
    await board.run("learn", insider, text=FACT)
    model.on("brief").answer(summary="We ship despite the merger.")
    private = await board.decide(by=insider, council="Board", rounds=0)
    assert FACT in model.calls[-1].prompt

    await board.decide(rounds=0)
    assert FACT not in model.calls[-1].prompt
    assert "merger" not in model.calls[-1].prompt
    assert private.id not in (await board.run("history")).text
    with refused(match="no debate"):
        await board.run("export", debate=private.id)
