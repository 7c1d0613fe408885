"""Records one eventful debate from the real gateway, for the room's unit tests to fold.

`make room` runs this. test_recording.py fails when the server no longer sends what was recorded.
"""

import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from council_bot.services import web
from council_bot.settings import Settings
from council_bot.wiring import open_installation
from tests.adapters.web.site import Site
from tests.room import TRIO, FastClock, Room, caller
from tests.scripts import SHIP, WAIT, grouping, hold_views
from tests.standins.models import Failure, ModelStandin

RECORDING = Path(__file__).parents[3] / "adapters/frontend/src/debate/recording.json"


class Listener:
    """Keeps all that a WebSocket is sent, as the room does."""

    def __init__(self, socket):
        self.events = []
        self._socket = socket
        self._speaking = set()

    async def until(self, type_, **fields):
        while not {"type": type_, **fields}.items() <= (await self._next()).items():
            pass

    async def until_all_speak(self):
        while len(self._speaking) < len(TRIO):
            await self._next()

    async def _next(self):
        event = json.loads(await asyncio.wait_for(self._socket.recv(), 60))
        self.events.append(event)
        if event["type"] == "agent:thinking":
            self._speaking.add(event["agentId"])
        elif event["type"].startswith("round:"):
            self._speaking.clear()
        return event


async def record(site, model):
    """Returns the debate's events. Models are held in mid-sentence, so each run tells one story."""
    await site.room.seat(by=caller("Operator", admin=True, operator=True, channel="web"))
    hold_views(model)
    model.on("turn", times=3).hold()
    debate = await site.start(rounds=1, paced=True)

    async def run(command, **options):
        (await site.command(command, debate=debate, **options)).raise_for_status()

    async def add_evidence(text):
        (await site.post(f"/api/debates/{debate}/evidence", json={"text": text})).raise_for_status()

    async with site.socket(debate, "follow=true") as socket:
        heard = Listener(socket)

        # It is stopped before anyone has finished, and reopened.
        await heard.until("moderator:note", kind="frame")
        await heard.until_all_speak()
        await run("stop")
        await heard.until("session:state", state="STOPPED")
        first = model.on("turn", member="Alice").hold()
        first.answer(answer=f"{WAIT.lower()}.", reasoning="Nobody has tested it under load. " * 20)
        model.on("turn", times=2).hold()
        await run("reopen")

        # E1 restarts the round after one turn, and E2 restarts it again before any.
        await heard.until("round:opened")
        await heard.until_all_speak()
        first.release()
        await heard.until("agent:turn")
        model.on("turn", times=3).hold()
        await add_evidence("The load test failed.")
        await heard.until("round:restarted")
        await heard.until_all_speak()
        model.on("turn", member="Alice").answer(answer=f"{SHIP}, with care")
        model.on("review").answer(options=grouping({"Alice": SHIP, "Carol": WAIT}))
        model.on("turn", member="Bob").fail(Failure.RETIRED)
        writing = model.on("brief").hold()
        await add_evidence("A rival ships on Monday.")

        # While the brief is being written, a member is questioned and E1 is taken back.
        await heard.until("council:drafting")
        await writing.reached()
        await run("ask", member="Carol", question="Why wait?")
        await heard.until("agent:reply")
        await run("withdraw", number=1)
        await heard.until("session:state", state="COMPLETE")

        # After the brief, E2 is taken back, and E3 reopens the debate.
        await run("withdraw", number=2)
        await add_evidence("The fix is in.")
        await heard.until("session:state", state="COMPLETE")
    return heard.events


async def main():
    with TemporaryDirectory() as folder:
        async with ModelStandin() as model:
            settings = Settings(
                _env_file=None,
                council_database_url=f"sqlite:///{folder}/council.db",
                council_embedding_model="none",
                council_model_timeout=600,
                council_pace=0,
                council_http_port=0,
                **{name.lower(): value for name, value in model.env().items()},
            )
            async with open_installation(settings, environ={}, clock=FastClock()) as installation:
                http = web.build(installation)
                async with web.running(installation, http) as port:
                    site = Site(Room(installation), http, port, stop=None)
                    async with site.client:
                        return await record(site, model)


if __name__ == "__main__":
    lines = (json.dumps(event, ensure_ascii=False) for event in asyncio.run(main()))
    RECORDING.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
