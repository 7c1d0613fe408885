"""Makes chat.png: `python -m docs.chat_picture`, from the top of the checkout.

It runs `council serve` against the tests' stand-ins for Discord and a model, replies in a debate's
thread, and has Chromium draw some of the messages that the thread held. It needs an emoji font. It
prints the brief, which is the example in brief.md.
"""

import asyncio
from dataclasses import replace
from tempfile import TemporaryDirectory

from docs.chat_drawing import Step, draw
from docs.scripted_model import HERE, SCRIPT, write
from tests.scenarios.stage import showing
from tests.serving import Server
from tests.standins.discord import DiscordStandin
from tests.standins.discord.channels import Channel
from tests.standins.discord.model import Message
from tests.standins.models import ModelStandin

PATIENCE = 120


async def seen(chat: DiscordStandin, where: Channel, *texts: str) -> Message:
    """Returns a copy of the first message that shows these texts, since the bot edits its own."""
    found = await chat.until(lambda: showing(where, *texts), PATIENCE)
    return replace(found[0])


def said(scene: str, member: str) -> tuple[str, str]:
    """Returns the texts by which a member's finished turn is known."""
    return next(each["reasoning"] for each in SCRIPT[scene] if each["member"] == member), "% sure"


async def take_part(chat: DiscordStandin, channel: Channel) -> list[list[Step]]:
    """Returns the picture's columns."""
    ann, ben = channel.space.add_person("Ann"), channel.space.add_person("Ben")
    await ann.command(channel, "create", name="Review Board", topic="Design", preset="panel")
    await ann.command(channel, "deliberate", question=SCRIPT["question"], rounds=1)

    card = await seen(chat, channel, SCRIPT["question"], "Round 2", "open for evidence")
    thread = card.thread
    before = await seen(chat, thread, *said("debate", "Reasoner"))

    reply = await ben.say(thread, SCRIPT["evidence"])
    receipt = await seen(chat, thread, "E1", "Taken as evidence")
    again = await seen(chat, thread, "Round 2 again")
    after = [await seen(chat, thread, *said("informed", name)) for name in ("Analyst", "Reasoner")]
    brief = await seen(chat, thread, "Recommendation", "Cost")
    print(brief.text)  # noqa: T201

    return [
        [
            Step("Ann asks, and the council leans to a rewrite", [card, before]),
            Step("Ben replies with a fact, and the round runs again", [reply, receipt, again]),
        ],
        [
            Step("They argue it again, and two change their minds", after),
            Step("The thread ends in a brief", [brief]),
        ],
    ]


async def main() -> None:
    async with ModelStandin(writer=write) as model, DiscordStandin() as chat:
        channel = chat.add_workspace("Acme").add_channel("billing")
        settings = model.env() | chat.env() | {"COUNCIL_MODEL": "openai/scripted"}
        with TemporaryDirectory() as folder:
            async with Server(folder, settings | {"COUNCIL_PACE": 1}):
                await chat.connected()
                columns = await take_part(chat, channel)
    await draw(columns, HERE / "chat.png")


if __name__ == "__main__":
    asyncio.run(main())
