"""Waiting for the answers to the moderator's questions. No model is called here."""

from council_core.debate.formats.deliberation.stages.holding import HOLD_IN_PACES
from council_core.debate.formats.deliberation.stages.rounds import QUIET
from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.screening import may_be_vague
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import DecisionContext

LONGEST_WAIT = 10 * 60
LONGEST_BURST_IN_PAUSES = 4


def may_ask(debate: Debate) -> bool:
    """Whether the moderator may ask first: once, of a person, before anything has been said."""
    begun = debate.wait or debate.context or debate.evidence or debate.latest_turns
    if begun or debate.demonstration or not debate.opened.pace:
        return False
    discussion = debate.opened.discussion
    said = [debate.opened.question, *(m.text for m in (discussion.messages if discussion else ()))]
    return len(debate.attempts) <= 1 and may_be_vague(" ".join(dict.fromkeys(said)))


async def ask(ctx: StageContext, context: DecisionContext) -> None:
    """Puts the framing's unknowns to the people, and parks the debate."""
    until = ctx.engine.clock.now() + LONGEST_WAIT
    asked = ev.QuestionsAsked(questions=context.unknowns, language=context.language)
    await ctx.append(asked, ev.Parked(until=until))


async def wait(ctx: StageContext) -> None:
    """Ends the wait once a burst of answers is over, or the time is up."""
    debate, clock = ctx.debate, ctx.engine.clock
    assert debate.wait
    until, pause = debate.wait.until, max(QUIET, HOLD_IN_PACES * (debate.opened.pace or 0))
    while times := [piece.changed_at for piece in debate.answers]:
        due = min(max(times) + pause, min(times) + LONGEST_BURST_IN_PAUSES * pause)
        if due <= clock.now():
            break
        await clock.sleep(due - clock.now())
        debate = await ctx.reread()
    # What woke it may have been withdrawn since.
    is_over = debate.answers or until <= clock.now()
    await ctx.append(ev.WaitEnded() if is_over else ev.Parked(until=until))
