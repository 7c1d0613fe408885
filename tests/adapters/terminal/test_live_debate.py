import asyncio
import re
import signal

import pytest

from council_adapters.terminal import commands
from council_adapters.terminal.live_debate import LiveDebate
from council_adapters.terminal.stdin import Lines
from council_core.commands import COMMANDS
from council_core.domain.debate.events import RoundClosed
from council_core.domain.debate.summary import Status
from council_core.domain.debate.user_actions import is_held
from tests.room import caller
from tests.scripts import ASKED, VAGUE, ask_first
from tests.standins.models import Failure


@pytest.fixture
def run(room):
    def start(name, app=room.app, **given):
        ctx = app.context(commands.operator(program=True))
        return asyncio.create_task(commands.run(ctx, COMMANDS[name], given))

    return start


@pytest.fixture
async def sitting(room, model, run, pipe_in, capfd):
    """A debate in which Alice and Bob have spoken, and Carol is still thinking."""
    await room.seat(by=commands.operator())
    held, typed = model.on("turn", member="Carol").hold(), pipe_in()
    attending = run("deliberate", question="Should we ship on Friday?", rounds="0")
    call, printed = await held.reached(60), ""
    debate = await room.app.context(commands.operator()).find.debate(None)
    await room.until(debate.id, lambda now: len(now.latest_round.turns) == 2)
    while printed.count("% sure") < 2:
        await asyncio.sleep(0.005)  # Captured output gives no signal to wait on.
        printed += capfd.readouterr().out
    yield attending, typed, call, debate.id
    attending.cancel()


async def test_a_line_withdraws_the_round_and_the_end_of_input_is_no_stop(sitting, model, capfd):
    attending, typed, call, _ = sitting

    with typed:
        typed.write(b"// thinking aloud\nThe load test failed.\n")

    assert await attending == 0
    shown = capfd.readouterr().out
    assert call.cancelled
    assert shown.index("✗ Round 1 withdrawn") < shown.index("Round 1 again, with E1")
    assert shown.count("% sure") == 3
    assert "The load test failed." in model.calls[-1].prompt
    assert "thinking aloud" not in model.calls[-1].prompt


async def test_an_answer_that_outlasts_the_debate_is_still_shown(sitting, room, model, capfd):
    attending, _, _, debate_id = sitting
    slow = model.on("request").answer(reply="| Item | Cost |\n|-|-|\n| Disks | $690 |").hold()
    ctx = room.app.context(commands.operator())
    summary = await ctx.find.summary(debate_id)
    await ctx.participant.ask_council(summary, "A table?", request=True, member=None, origin=None)
    await slow.reached()

    await room.app.debates.stop(debate_id, ctx.caller.person)
    slow.release()

    await attending
    assert "Disks │ $690" in capfd.readouterr().out


async def test_ctrl_c_stops_the_debate_and_what_was_said_stays(sitting, room, capfd):
    attending, _, call, debate = sitting

    signal.raise_signal(signal.SIGINT)

    assert await attending == 130
    await call.closed.wait()
    stopped = await room.engine.journal.load(debate)
    assert (stopped.status, len(stopped.latest_round.turns)) == (Status.STOPPED, 2)
    assert "DEBATE_STOPPED" in capfd.readouterr().err


async def test_another_installation_adds_a_file_and_stops(sitting, open_room, model, run, tmp_path):
    attending, _, call, _ = sitting
    other, again = await open_room(), model.on("turn", member="Carol").hold()
    (tmp_path / "load.txt").write_text("It fell over at 2,000 users.")

    assert await run("evidence", other.app, text="Load", file=str(tmp_path / "load.txt")) == 0
    assert "fell over at 2,000 users" in (await again.reached()).prompt
    assert call.cancelled
    assert await run("stop", other.app) == 0
    assert await attending == 1


async def test_an_empty_line_continues_a_held_round(open_room, pipe_in):
    room, typed = await open_room(templates=True, COUNCIL_PACE=60), pipe_in()
    await room.seat({"Alice": "analyst"}, caller(paced=True))
    debate = await room.deliberate(by=caller(paced=True), rounds=0)
    attending = asyncio.create_task(LiveDebate(room.context(), debate).run(Lines()))
    await room.until(debate, is_held)

    typed.write(b"\n")

    assert await attending == 0
    entries = (await room.ended(debate)).entries
    assert any(isinstance(entry.event, RoundClosed) for entry in entries)


@pytest.mark.parametrize("line", [b"\n", b"It pays $118k.\n", None])
async def test_a_wait_ends_with_an_empty_line_an_answer_or_the_time(
    open_room, model, pipe_in, capfd, line
):
    ask_first(model)
    room, typed = await open_room(COUNCIL_PACE=0.1), pipe_in()
    debate = await room.deliberate(VAGUE, caller(paced=True), rounds=0)
    await room.until(debate, lambda debate: debate.parked_until)
    await room.installation.local.drain()
    if line is None:
        room.app.clock.skip(595)
    attending = asyncio.create_task(LiveDebate(room.context(), debate).run(Lines()))
    typed.write(line or b"")

    assert await attending == 0
    assert ASKED[1] in capfd.readouterr().out


async def test_learning_a_long_file_shows_its_progress(open_room, run, tmp_path, capfd):
    room = await open_room(COUNCIL_EMBEDDING_MODEL="openai/embed")
    (tmp_path / "long.txt").write_text("".join(f"Part {n}. " * 120 + "\n\n" for n in range(150)))

    assert await run("learn", room.app, file=str(tmp_path / "long.txt")) == 0
    shown, progress = capfd.readouterr()
    assert "Learned long.txt" in shown
    assert re.match(r"\d+ of \d+ done\n", progress)


async def test_a_failed_debate_names_its_cause(room, model, run, pipe_in, capfd):
    await room.seat(by=commands.operator())
    model.on(always=True).fail(Failure.BAD_KEY)
    pipe_in()

    assert await run("deliberate", question="Should we ship on Friday?") == 1
    complaint = capfd.readouterr().err
    assert "DEBATE_FAILED" in complaint
    assert "key" in complaint


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
async def test_piped_lines_read_the_same_in_any_usual_encoding(pipe_in, capfd, encoding):
    with pipe_in() as pipe:
        pipe.write("It’s the café.\r\nRenée agrees.\r\n".encode(encoding))

    assert await Lines().read() == ["It’s the café.", "Renée agrees."]
    assert ("guessed (Windows-1252)" in capfd.readouterr().err) == (encoding == "cp1252")
