"""People, who start debates and reply to them at random moments, whether the bot is up or not."""

import asyncio
import random
from contextlib import suppress
from functools import partial

from tests.faults.cases import Case, Fact, Remark, Seat
from tests.room import TRIO

GLANCE = 0.25
CARD_PATIENCE = 30
MOST_ASKS = 12
BRIEF_PATIENCE = 150
DEBATES_A_CHANNEL = 2
DEBATES_A_SERVER = 10
SERVERS_A_CROWDED_ONE = 5
"""One server in so many has all of its debates in one channel."""


async def eventually(predicate, seconds):
    """Polls: a signal for each change on a platform would wake every person for every post."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not predicate():  # noqa: ASYNC110
                await asyncio.sleep(GLANCE)
    return predicate()


async def furnish(platform, chat, debates, install):
    """A seat for each debate, going round the servers so that their rate limits set no pace."""
    seats = []
    for number in range(debates):
        if number % DEBATES_A_SERVER == 0:
            space = chat.add_workspace(f"Server {number}")
            ann, ben = space.add_person("Ann", admin=True), space.add_person("Ben")
            await install(ann)
            lobby = space.add_channel("lobby")
            await ann.command(lobby, "create", name="Board", topic="Releases")
            for name, role in TRIO.items():
                await ann.command(lobby, "add", name=name, role=role, perspective="delivery")
        is_crowded = number // DEBATES_A_SERVER % SERVERS_A_CROWDED_ONE == 1
        if number % (DEBATES_A_SERVER if is_crowded else DEBATES_A_CHANNEL) == 0:
            channel = space.add_channel(f"team-{number}")
        seats.append(Seat(platform, chat, channel, ann, ben))
    return [seat for turn in range(DEBATES_A_SERVER) for seat in seats[turn::DEBATES_A_SERVER]]


class Crowd:
    def __init__(self):
        self.cases = []
        self.bot_is_up = asyncio.Event()
        self.bot_is_up.set()

    async def attend(self, seats, seed, at_once):
        room = asyncio.Semaphore(at_once)
        async with asyncio.TaskGroup() as group:
            for number, seat in enumerate(seats):
                await room.acquire()
                attending = group.create_task(self._attend(seat, f"{seed}/{number}"))
                attending.add_done_callback(lambda _: room.release())
                await asyncio.sleep(GLANCE)

    async def talk_to_nobody(self, dice):
        """For when the bot is down: a few replies in open threads, and a mention in ended ones."""
        for platform in sorted({case.seat.platform for case in self.cases}):
            cases = [case for case in self.cases if case.seat.platform == platform]
            for case in _some(dice, [case for case in cases if case.is_open], 2):
                await self.reply(case, sure=dice.random() < 0.5)
                await dice.choice((self._question, self._chatter))(case)
            for case in _some(dice, [case for case in cases if case.is_over], 1):
                await self._reopen(case)

    async def _attend(self, seat, seed):
        dice = random.Random(seed)
        case = await self.ask(seat, rounds=dice.choice((0, 0, 1)))
        acts = {self.reply: 3, partial(self.reply, sure=False): 3, self._question: 3}
        acts |= {self._chatter: 3, self._thanks: 1, self._edit: 1, self._delete: 1, self._aside: 1}
        for act in dice.choices(list(acts), list(acts.values()), k=dice.randint(0, 7)):
            await asyncio.sleep(dice.expovariate(1 / 2))
            if case.is_open:
                await act(case)
        if await eventually(lambda: case.is_over, BRIEF_PATIENCE) and dice.random() < 0.1:
            await self._reopen(case)

    async def ask(self, seat, rounds):
        """A command that a kill swallowed is typed again, with a new number to tell them apart."""
        for _ in range(MOST_ASKS):
            await self.bot_is_up.wait()
            case = Case(len(self.cases) + 1, seat)
            self.cases.append(case)
            options = {"question": case.question, "council": "Board", "rounds": rounds}
            with suppress(AssertionError, TimeoutError):
                async with asyncio.timeout(10):
                    await seat.ann.command(seat.channel, "deliberate", **options)
            if await eventually(lambda case=case: case.thread, CARD_PATIENCE):
                return case
        latest = seat.channel.messages[-3:]
        raise AssertionError(f"No debate can be started on {seat.platform}: {latest}")

    async def reply(self, case, *, reopens=False, sure=True):
        """A fact with a figure is surely evidence. One without has to be sorted by the model."""
        text = f"{case.tag('Fact')} holds {'at 40%' if sure else 'in the north'}"
        fact = Fact(text, while_down=not self.bot_is_up.is_set(), reopens=reopens)
        case.facts.append(fact)
        said = f"{case.seat.chat.bot_mention} {text}" if reopens else text
        fact.message = await case.seat.ben.say(case.thread, said)

    async def _reopen(self, case):
        if case.is_over:
            await self.reply(case, reopens=True)

    async def _edit(self, case):
        if fact := _changeable(case):
            fact.earlier_text, fact.text = fact.text, fact.text.replace("holds", "fails")
            await case.seat.ben.edit(fact.message, fact.text)

    async def _delete(self, case):
        if fact := _changeable(case):
            fact.deleted = True
            await case.seat.ben.delete(fact.message)

    async def _question(self, case):
        await _remark(case, Remark(f"Why does {case.tag('query')} matter?", asks=True))

    async def _chatter(self, case):
        await _remark(case, Remark(f"ha, {case.tag('banter')} made my day", asks=False))

    async def _thanks(self, case):
        await _remark(case, Remark("thanks everyone", asks=False))

    async def _aside(self, case):
        await case.seat.ann.say(case.thread, "// Is anyone reading this?")


async def _remark(case, remark):
    case.remarks.append(remark)
    await case.seat.ann.say(case.thread, remark.text)


def _changeable(case):
    untouched = (f for f in case.facts if not (f.deleted or f.earlier_text or f.reopens))
    return next((fact for fact in untouched if fact.message), None)


def _some(dice, cases, most):
    return dice.sample(cases, min(most, len(cases)))
