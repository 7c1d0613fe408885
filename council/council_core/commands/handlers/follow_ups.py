"""A decision's life after its brief: what was chosen, its owner, its review and its outcome."""

from dataclasses import replace
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.handlers.shared_options import MAX_NAME, find_option, quoted
from council_core.commands.options import Option
from council_core.commands.table import command
from council_core.domain.councils.editing import same_name
from council_core.domain.councils.track_record import Case
from council_core.domain.debate import events as ev
from council_core.domain.debate.options import DebateOption
from council_core.domain.debate.state import Debate
from council_core.domain.follow_up import Owner, Reminder
from council_core.errors import CouncilError
from council_core.language import ENGLISH, speaking
from council_core.presentation.messages import message
from council_core.presentation.views.decisions.follow_up import (
    NONE_OF_THEM,
    choices,
    outcome_view,
    receipt_view,
)
from council_core.presentation.views.view import View
from council_core.reasons import Reason
from council_core.text import gist

ADebate = Annotated[str, Option("A debate's id, from history", suggest=suggestions.debates)]
WhichOwner = Annotated[str | None, Option("Who owns it: a name, me or nobody", limit=MAX_NAME)]
Zone = Annotated[str | None, Option("A time zone, such as Europe/Paris", hidden=True)]


async def _reminder(ctx: Context, when: str, zone: str | None = None) -> Reminder | None:
    """Returns the reminder that a typed date asks for, or None for "never"."""
    return None if _says("TYPED.never", when) else await ctx.decisions.reminder(when, zone)


_WHEN = Option("When to review it, such as in 6 weeks", check=_reminder)


@command(
    "decide",
    example={"debate": "k7m2xq9d4a", "option": "Rewrite in stages"},
    private=True,
    on_discord=False,
)
async def decide(
    ctx: Context,
    debate: ADebate,
    option: Annotated[str, Option("What the team chose", suggest=suggestions.results, closed=True)],
    when: Annotated[str | None, _WHEN] = None,
    owner: WhichOwner = None,
    zone: Zone = None,
) -> View:
    """Record what the team really chose, with an owner and a review date."""
    held = await _own_decision(ctx, debate)
    chosen = _option_or_none(held, option, "option")
    decided = ev.TeamDecided(option=chosen, by=ctx.caller.person)
    return await _store(ctx, held, [decided, *await _plans(ctx, held, when, owner, zone)])


@command("review", example={"debate": "k7m2xq9d4a", "when": "in 6 weeks"}, private=True)
async def review(
    ctx: Context,
    debate: ADebate,
    when: Annotated[
        str, Option("A date, such as in 6 weeks or 1 March, or never", check=_reminder)
    ],
    owner: WhichOwner = None,
    zone: Zone = None,
) -> View:
    """Set the day on which I ask how a decision turned out."""
    held = await _own_decision(ctx, debate)
    return await _store(ctx, held, await _plans(ctx, held, when, owner, zone))


@command("accept", private=True)
async def accept(ctx: Context, debate: ADebate) -> View:
    """Accept a decision that you were named the owner of, and be pinged at its review."""
    person = ctx.caller.person

    def accepted(now: Debate) -> list[ev.Event]:
        owner = now.follow_up.owner
        if owner is None or owner.account not in {None, person.id}:
            raise CouncilError("FORBIDDEN.no_offer")
        if not owner.may_be(person):
            raise CouncilError("FORBIDDEN.not_named", owner=owner.name, name=person.name)
        return [ev.OwnerSet(owner=Owner.accepting(person, ctx.place.surface))]

    held = await ctx.debates.amend((await ctx.find.summary(debate)).id, accepted)
    return receipt_view(held)


@command("later", private=True)
async def later(ctx: Context, debate: ADebate) -> View:
    """Put a review off for a week."""
    held = await _own_decision(ctx, debate)
    state = held.follow_up
    if not (state.reminder and (state.awaits_outcome or state.reminder.at <= ctx.now())):
        return receipt_view(held)  # Someone else pressed a button first.
    reminder = await ctx.decisions.later(state.reminder)
    return await _store(ctx, held, [ev.ReminderSet(reminder=reminder)])


@command("outcome", example={"debate": "k7m2xq9d4a", "result": "Rewrite in stages"})
async def outcome(
    ctx: Context,
    debate: ADebate,
    result: Annotated[
        str, Option("The option that proved right", suggest=suggestions.results, closed=True)
    ],
) -> View:
    """Record which of a debate's options proved right."""
    held = await _own_decision(ctx, debate)
    with speaking(own := await ctx.languages.own()):
        option = _option_or_none(held, result, "result")
    # The record first, so that it is up to date by the time that the thread shows the outcome.
    if not held.demonstration:
        await ctx.stores.record_outcome(held.id, _case(held, option))
    recorded = ev.OutcomeRecorded(result=option, by=ctx.caller.person)
    private = held.follow_up.awaits_outcome  # A review's own post shows its answer to everyone.
    held = await ctx.debates.amend(held.id, lambda _: [recorded])
    with speaking(own if private else None):
        return replace(outcome_view(held), private=private)


def _option_or_none(debate: Debate, given: str, name: str) -> DebateOption | None:
    """Returns the option that is meant, or None for "None of them". Errors call it `name`."""
    offered = choices(debate)
    option, none = find_option(offered, given), message("OUTCOME.none")
    if option or gist(given) == (NONE_OF_THEM,) or _says("OUTCOME.none", given):
        return option
    labels = quoted([*(option.label for option in offered), none])
    key = "INVALID_RESULT" if name == "result" else "INVALID_OPTION"
    raise CouncilError(key, options=labels)


def _says(key: str, typed: str) -> bool:
    """Whether someone typed this message, in the language that is being written or in English."""
    with speaking(ENGLISH):
        english = message(key)
    return gist(typed) in {gist(english), gist(message(key))}


def _case(debate: Debate, right: DebateOption | None) -> Case:
    assert debate.brief
    votes = tuple(ballot.vote for ballot in debate.brief.ballots)
    return Case(votes=votes, truth=right.id if right else None)


async def _own_decision(ctx: Context, debate_id: str) -> Debate:
    """Returns the debate, if it has its brief and the caller answers for it or is an admin."""
    summary = await ctx.find.summary(debate_id)
    if not summary.answers_to(ctx.caller.person.id):
        ctx.permissions.require_admin(Reason.of("FORBIDDEN.outcome"))
    held = await ctx.debates.load(summary.id)
    if held.brief is None or held.running:
        raise CouncilError("NO_BRIEF.outcome")
    return held


async def _plans(
    ctx: Context, debate: Debate, when: str | None, owner: str | None, zone: str | None
) -> list[ev.Event]:
    """Returns the events that set the review and the owner, of those that were given."""
    events: list[ev.Event] = []
    if when:
        events.append(ev.ReminderSet(reminder=await _reminder(ctx, when, zone)))
    if owner:
        events.append(ev.OwnerSet(owner=_owner(ctx, owner.lstrip("@") or owner, debate)))
    return events


def _owner(ctx: Context, name: str, debate: Debate) -> Owner | None:
    """Returns the owner with this name. Naming oneself is accepting, and an acceptance stands."""
    person, current = ctx.caller.person, debate.follow_up.owner
    if _says("TYPED.nobody", name):
        return None
    if _says("TYPED.me", name) or same_name(name, person.name):
        return Owner.accepting(person, ctx.place.surface)
    return current if current and same_name(name, current.name) else Owner(name=name)


async def _store(ctx: Context, debate: Debate, events: list[ev.Event]) -> View:
    return receipt_view(await ctx.debates.amend(debate.id, lambda _: events))
