"""The model check of `council doctor`, which takes a real member's turn on each model."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from council_adapters.diagnosis import Check, Health
from council_adapters.terminal.commands import OPERATOR
from council_adapters.terminal.output import warn
from council_bot.wiring import Installation
from council_core.commands.questions import TYPICAL_COUNCIL
from council_core.debate.formats.deliberation.time_left import SLOW, turns_of_work
from council_core.domain.councils.council import Member
from council_core.domain.councils.tally import Voting
from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import fold
from council_core.domain.debate.values import Turn
from council_core.domain.people import LOCAL_WORKSPACE, Payer, Place, Surface
from council_core.ports.models import ModelFailed, ModelProfile
from council_core.presentation.messages import explain, message
from council_core.services.seating import seat_members

QUESTION = "Our load test has not been run. Should we ship on Friday, or wait a week?"
ROUNDS = 3
"""The openings and two rounds of debate, which is the most that a debate has."""
SMALL_WINDOW = 4096
REMIND_EVERY = 30


async def check_models(installation: Installation, models: Iterable[str]) -> list[Check]:
    """Returns the findings on each model. No fallback may be set, or it would hide a failure."""
    servers: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def check(model: str) -> list[Check]:
        await installation.models.ready(model)
        profile = installation.models.profile(model)
        # One model at a time on the operator's server, so that none is timed in a queue.
        async with servers[profile.server if profile.self_hosted else model]:
            reminder = asyncio.create_task(_say_waiting(model))
            try:
                turn = await _take_turn(installation, model)
            except ModelFailed as failure:
                return [Check("Model", Health.BAD, f"{model}: {explain(failure.reason)}")]
            finally:
                reminder.cancel()
        return _findings(model, installation.models.profile(model), turn)

    found = await asyncio.gather(*map(check, dict.fromkeys(models)))
    return [each for checks in found for each in checks]


async def _take_turn(installation: Installation, model: str) -> Turn:
    """Returns an opening in a debate that exists only in memory. Only its cost is recorded."""
    member = Member(name="Analyst", role="analyst", perspective="the risks", model=model)
    opened = ev.DebateOpened(
        question=QUESTION,
        starter=OPERATOR,
        place=Place(surface=Surface.TERMINAL, workspace=LOCAL_WORKSPACE, channel="doctor"),
        council=None,
        seats=seat_members([member], (), installation.models),
        voting=Voting.MAJORITY,
        moderator_model=None,
        writer_model=None,
        debate_rounds=0,
        pace=None,
        streamed=False,
    )
    events = enumerate((opened, ev.RoundOpened(round=1)), start=1)
    debate = fold("doctor", [ev.Entry(seq=seq, at=0, event=event) for seq, event in events])
    return await installation.app.repeat_opening(debate, Payer(LOCAL_WORKSPACE, OPERATOR))


async def _say_waiting(model: str) -> None:
    warn(message("MODEL_CHECK.asking", model=model))
    for seconds in count(REMIND_EVERY, REMIND_EVERY):
        await asyncio.sleep(REMIND_EVERY)
        warn(message("MODEL_CHECK.waiting", model=model, seconds=seconds))


def _findings(model: str, profile: ModelProfile, turn: Turn) -> list[Check]:
    seconds = max(turn.latency_ms, 1) / 1000
    side_by_side = _duration(seconds * turns_of_work(1, ROUNDS))
    one_at_a_time = _duration(seconds * turns_of_work(TYPICAL_COUNCIL, ROUNDS))
    report = message(
        "MODEL_CHECK.answered",
        model=model,
        seconds=seconds,
        speed=turn.usage.output_tokens / seconds,
        window=profile.window,
        members=TYPICAL_COUNCIL,
        duration=side_by_side,
    )
    if profile.self_hosted:
        report += " " + message("MODEL_CHECK.one_at_a_time", duration=one_at_a_time)
    found = [Check("Model", Health.GOOD, report)]
    if profile.self_hosted and seconds >= SLOW:
        found.append(Check("Model", Health.NOTE, message("MODEL_CHECK.slow", model=model)))
    if profile.window <= SMALL_WINDOW:
        found.append(Check("Model", Health.NOTE, message("MODEL_CHECK.small_window", model=model)))
    return found


def _duration(seconds: float) -> str:
    if seconds < 90:
        return message("SUMMARY.seconds", count=max(round(seconds), 1))
    return message("SUMMARY.minutes", count=round(seconds / 60))
