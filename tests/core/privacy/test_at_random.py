"""People say marked words, take them back and change who can read, in a seeded order.

Every model call repeats every marked word that it is shown, so a word goes wherever it can.
"""

import itertools
import os
import random
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import pytest

from council_core.conversation.reply import Reply
from council_core.conversation.uploads import Upload
from council_core.errors import CouncilError
from tests.marked import erased, marked, marks_in, parrot, read_everything, stored
from tests.room import FastClock, caller
from tests.scripts import sort_as

CHANNELS = ("north", "south")
SEEDS = int(os.environ.get("COUNCIL_TEST_SEEDS", 1))
STEPS = 16


class World:
    """Acts as people would, and keeps its own account of where each word may be."""

    def __init__(self, room, model, chance):
        self.room, self.model, self.chance = room, model, chance
        self.audience = dict.fromkeys(CHANNELS, "public")
        self.numbers = itertools.count(1)
        self.debates, self.threads, self.replies, self.notes = [], [], [], []
        self.said_in, self.confined, self.gone = {}, set(), set()
        self.reached = defaultdict(set)
        """The words that have rightly been in each channel's prompts."""

    def someone(self, channel, thread=None):
        audience = self.audience[channel]
        return caller(
            self.chance.choice(["Ann", "Ben", "Cat"]),
            admin=True,
            channel=channel,
            thread=thread,
            private_to=None if audience == "public" else channel,
            shared=audience == "shared",
        )

    def word(self, channel):
        self.said_in[word := marked(next(self.numbers))] = channel
        if self.audience[channel] != "public":
            self.confined.add(word)
        return word

    def pick(self, things, channel):
        return self.chance.choice([each for each in things if each[0] == channel] or [None])

    async def change_audience(self, channel):
        others = {"public", "private", "shared"} - {self.audience[channel]}
        self.audience[channel] = self.chance.choice(sorted(others))

    async def deliberate(self, channel):
        thread, word = str(next(self.numbers)), self.word(channel)
        by, question = self.someone(channel, thread), f"Should we ship the kiwis to {word}?"
        self.debates.append(debate := await self.room.deliberate(question, by, rounds=0))
        self.threads.append((channel, thread, debate, word))

    async def reply(self, channel):
        if not (held := self.pick(self.threads, channel)):
            return
        word, kind = self.word(channel), self.chance.choice(["fact", "file", "question"])
        text = f"Alice, why {word}?" if kind == "question" else f"The kiwis cost 40 at {word}."
        words, files = {word}, []
        if kind == "file":
            words.add(cell := self.word(channel))
            files = [Upload.of(f"{word}.csv", f"store,kiwis\n{cell},40\n".encode())]
        message, now = str(next(self.numbers)), self.room.engine.clock.now()
        said = Reply(message, self.someone(channel, held[1]), text, now, files, mentions_bot=True)
        await self.room.app.conversations.hear(said)
        await self.room.app.conversations.sorter.outcome(held[2], message)
        self.replies.append((channel, said, words, held[2]))

    async def edit(self, channel):
        if (old := self.pick(self.replies, channel)) and not old[1].uploads:
            _, said, words, debate = old
            word, by = self.word(channel), self.someone(channel, said.caller.place.thread)
            text = said.text.replace(*words, word)
            said = replace(
                said, text=text, caller=said.caller.model_copy(update={"place": by.place})
            )
            await self.room.app.conversations.hear(replace(said, edited=True))
            await self.room.app.conversations.sorter.outcome(debate, said.id)
            self.replies[self.replies.index(old)] = (channel, said, {word}, debate)
            self.gone |= words

    async def delete(self, channel):
        if old := self.pick(self.replies, channel):
            place = self.someone(channel, old[1].caller.place.thread).place
            await self.room.app.conversations.message_deleted(place, old[1].id)
            self.replies.remove(old)
            self.gone |= old[2]

    async def learn(self, channel):
        word = self.word(channel)
        await self.room.run("learn", self.someone(channel), text=f"We ship the kiwis to {word}.")
        [note] = await self.room.context(self.someone(channel)).documents.matching(word)
        if self.audience[channel] != "public":  # A public note is no one channel's own.
            self.notes.append((channel, note.id, word))

    async def forget(self, channel):
        """Whatever has become of the channel, its own things can be erased in it."""
        if note := self.pick(self.notes, channel):
            await self.room.run("forget", self.someone(channel), document=note[1])
            self.notes.remove(note)
            self.gone.add(note[2])
        elif held := self.pick(self.threads, channel):
            await self.room.run("forget", self.someone(channel), debate=held[2])
            self.threads.remove(held)
            self.gone |= {held[3]}.union(*(each[2] for each in self.replies if each[3] == held[2]))
            self.replies = [each for each in self.replies if each[3] != held[2]]

    async def vote(self, channel):
        if self.pick(self.threads, channel):
            await self.settle()
            voted = await self.room.run("vote", self.someone(channel), proposal="Ship the kiwis")
            self.debates.append(voted.debate)

    async def decide(self, channel):
        if held := self.pick(self.threads, channel):
            await self.settle()
            option = (await self.room.app.debates.load(held[2])).options[0].label
            by = self.someone(channel)
            await self.room.run("decide", by, debate=held[2], option=option, when="in 6 weeks")

    async def ask_quickly(self, channel):
        question = "Should we ship the kiwis?"
        asked = await self.room.run("quick", self.someone(channel), question=question)
        self.debates.append(asked.debate)

    async def settle(self):
        for debate in self.debates:
            with suppress(CouncilError):
                assert (await self.room.ended(debate)).ending is None
        await erased(self.room)

    async def step(self):
        channel, calls, gone = self.chance.choice(CHANNELS), len(self.model.calls), {*self.gone}
        adding = [
            self.deliberate,
            self.learn,
            self.vote,
            self.ask_quickly,
            self.decide,
            *[self.reply] * 4,
        ]
        changing = [self.change_audience, self.edit, self.delete, self.delete, self.forget]
        was_shared = self.audience[channel] == "shared"
        await self.chance.choice(adding + changing)(channel)
        if self.chance.random() < 0.3:  # This falls while the models are at work.
            await self.chance.choice(changing)(channel)
        await self.settle()

        prompted = marks_in(*(call.prompt for call in self.model.calls[calls:]))
        foreign = {word for word in prompted if self.said_in[word] != channel}
        assert not prompted & gone
        assert not foreign & self.confined
        assert not (
            was_shared and self.audience[channel] == "shared" and foreign - self.reached[channel]
        )
        self.reached[channel] |= prompted
        if self.gone != gone or self.chance.random() < 0.15:
            await self.look_everywhere()

    async def look_everywhere(self):
        assert not await stored(self.room) & self.gone
        for channel in CHANNELS:
            read = await read_everything(self.room, self.someone(channel), self.debates)
            foreign = {word for word in read if self.said_in[word] != channel}
            assert not read & self.gone
            assert not foreign & self.confined
            assert not (self.audience[channel] == "shared" and foreign - self.reached[channel])
            own = [each[-1] for each in (*self.threads, *self.notes) if each[0] == channel]
            own += [min(each[2]) for each in self.replies if each[0] == channel]
            assert read >= set(own)
            decisions = self.room.context(self.someone(channel)).decisions
            for word in self.gone | {
                each for each in self.confined if self.said_in[each] != channel
            }:
                assert (await decisions.search(word, limit=1)).debates == []


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_no_marked_word_is_where_it_must_not_be(
    database_url, open_room, model, tmp_path, seed
):
    model.writer = parrot
    sort_as(model, {"why": "question"})
    room = await open_room(
        clock=FastClock(100),
        COUNCIL_MODEL_TIMEOUT=6000,
        COUNCIL_DATABASE_URL=database_url,
        COUNCIL_DATA_DIR=tmp_path,
    )
    world = World(room, model, random.Random(f"{database_url[:6]} {seed}"))
    for channel in CHANNELS:
        await room.seat({"Alice": "analyst"}, world.someone(channel))
        await world.deliberate(channel)
        await world.reply(channel)
    await world.settle()
    for channel in CHANNELS:
        world.reached[channel] = set(world.said_in)

    for _ in range(STEPS):
        await world.step()
    await world.look_everywhere()

    assert world.gone & marks_in(*(call.answer for call in model.calls)), (
        "nothing quoted was erased"
    )
