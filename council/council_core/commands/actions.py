"""The JSON actions: one object in, one out, and never an exception for bad input."""

import html
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from council_core.commands import COMMANDS
from council_core.commands.context import Context
from council_core.commands.handlers.councils import change, enrol, found, own_council
from council_core.commands.handlers.votes import put_to
from council_core.commands.options import Kind, Option
from council_core.domain.councils import editing
from council_core.domain.councils.council import Council, Member
from council_core.domain.councils.tally import Voting
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.screening import screen
from council_core.domain.debate.summary import Status
from council_core.errors import CouncilError
from council_core.presentation.messages import explain, message
from council_core.presentation.wire import shapes
from council_core.presentation.wire.base import Json, number
from council_core.text import clip, counted, listed, plain

Answer = tuple[str, Json]

_COUNCIL_ID = Option(
    "The council's id", limit=10_000, name="councilId", code="COUNCIL_ID", required=True
)
_LIMIT = Option("How many", Kind.INTEGER, least=1, most=1000, name="limit")
_CURSOR = Option("Where to go on from", Kind.INTEGER, most=10**9, name="cursor")


async def perform(ctx: Context, request: Any) -> Json:
    """Callers paste answers into pages, so every string in one is HTML-escaped."""
    try:
        name = _action(request)
        text, metadata = await ACTIONS[name](ctx, request)
    except CouncilError as error:
        return failure(error)
    escaped: Json = _escaped({"result": text, "metadata": metadata})
    return {**escaped, "metadata": {"success": True, "action": name, **escaped["metadata"]}}


def failure(error: CouncilError) -> Json:
    return {"result": _escaped(explain(error)), "metadata": {"success": False, "error": error.code}}


async def _create_council(ctx: Context, request: Json) -> Answer:
    name, topic = _read("create", "name", request), _read("create", "topic", request)
    voting = Voting(_read("create", "voting", request, "votingMethod") or Voting.MAJORITY)
    council = await found(ctx, name, topic, voting)
    text = f"Created the council {name}, on {topic}, with {voting} voting."
    return text, {"councilId": council.id, "council": shapes.Council.json_of(council)}


async def _add_member(ctx: Context, request: Json) -> Answer:
    council = await own_council(ctx, _council_id(request))
    if not isinstance(given := request.get("member"), dict):
        message = "`member` is missing: an object with a name, a role and a perspective."
        raise CouncilError("MISSING_MEMBER", message)
    name = _read("add", "name", given)
    role = editing.known_role(_read("add", "role", given), await ctx.stores.roles.all())
    rest = {key: _read("add", key, given) for key in ("perspective", "weight", "model", "avatar")}
    member = Member(name=name, role=role.key, **{k: v for k, v in rest.items() if v is not None})
    size = len((await enrol(ctx, council, member)).members)
    text = f"Added {name} ({role.key}) to {council.name}, which has {counted(size, 'member')}."
    return text, {
        "councilId": council.id,
        "member": shapes.Member.json_of(member),
        "memberCount": size,
    }


async def _remove_member(ctx: Context, request: Json) -> Answer:
    council = await own_council(ctx, _council_id(request))
    name = _read("remove", "name", request, "memberName")
    member = editing.member_named(council, name)
    size = len((await change(ctx, council, lambda now: editing.without_member(now, name))).members)
    text = f"Removed {member.name} from {council.name}, which has {counted(size, 'member')}."
    removed = shapes.Member.json_of(member)
    return text, {"councilId": council.id, "removedMember": removed, "memberCount": size}


async def _deliberate(ctx: Context, request: Json) -> Answer:
    council = await ctx.find.council(_council_id(request))
    question = _read("deliberate", "question", request)
    editing.require_members(council)
    await ctx.permissions.require_starter()
    if any(seat.model for seat in await ctx.questions.seats(council)):
        screen(question)
    program = ctx.caller.model_copy(update={"paced": False, "streamed": False})
    opened = await replace(ctx, caller=program).questions.open_debate(question, council)
    debate = await ctx.debates.ended(opened)
    if debate.status is not Status.COMPLETE or debate.brief is None:
        raise CouncilError(f"DEBATE_{debate.status.name}", explain(debate.ending))

    brief = debate.brief
    ballots = {ballot.vote.voter: ballot for ballot in brief.ballots}
    positions = []
    for seat in debate.seats:
        said = [each.turns[seat.id].reasoning for each in debate.rounds if seat.id in each.turns]
        ballot = ballots.get(seat.id)
        positions.append(
            {
                "memberName": seat.name,
                "role": seat.role.key,
                "position": (ballot.vote.choice or ABSTAIN) if ballot else "absent",
                "rationale": plain("\n\n".join(said)) or brief.absent.get(seat.id, ""),
            }
        )
    text = f"On {question} {council.name} recommends: {brief.verdict}. {plain(brief.summary)}"
    return _labelled(text, debate.demonstration), {
        "councilId": council.id,
        "debateId": debate.id,
        "question": question,
        "memberCount": len(debate.seats),
        "positions": positions,
        "brief": shapes.Brief.of(debate, brief).to_json(),
    }


async def _vote(ctx: Context, request: Json) -> Answer:
    council = await ctx.find.council(_council_id(request))
    text = _read("vote", "proposal", request)
    # Programs share one channel, so only this council's own latest debate is remembered.
    recent = await ctx.stores.debates.in_channel(ctx.place)
    latest = next((each for each in recent if each.council == council.name), None)
    proposal = await put_to(
        ctx, council, text, await ctx.find.debate(latest.id) if latest else None
    )
    votes = [
        {
            "memberName": each.seat.name,
            "role": each.seat.role.key,
            "vote": (each.vote and each.vote.choice) or ABSTAIN,
            "weight": number(each.seat.weight),
            "reason": plain(each.reason),
            "absent": each.vote is None,
        }
        for each in proposal.votes
    ]
    result = (
        f"{council.name} voted on {text}: {proposal.outcome}, by a margin of {proposal.margin}."
    )
    return _labelled(result, all(each.seat.model is None for each in proposal.votes)), {
        "councilId": council.id,
        "proposal": text,
        "votingMethod": council.voting.value,
        "votes": votes,
        "outcome": str(proposal.outcome),
        "margin": number(proposal.margin),
    }


async def _get_council(ctx: Context, request: Json) -> Answer:
    council = await ctx.find.council(_council_id(request))
    members = listed(f"{each.name} ({each.role})" for each in council.members) or "none yet"
    text = f"{council.name}, on {council.topic}, with {council.voting} voting. Members: {members}."
    return text, {"council": shapes.Council.json_of(council)}


async def _list_councils(ctx: Context, request: Json) -> Answer:
    councils = ctx.stores.councils
    limit, start = _LIMIT.read(request.get("limit")), _CURSOR.read(request.get("cursor")) or 0
    total = await councils.count()
    page = await councils.page(start, limit or total)
    more = start + len(page) < total
    return (
        f"{counted(total, 'council')}. {clip(listed(each.name for each in page), 2000)}".strip(),
        {
            "count": len(page),
            "total": total,
            "councils": [_in_brief(each) for each in page],
            "nextCursor": str(start + len(page)) if more else None,
        },
    )


ACTIONS: dict[str, Callable[[Context, Json], Awaitable[Answer]]] = {
    "create_council": _create_council,
    "add_member": _add_member,
    "remove_member": _remove_member,
    "deliberate": _deliberate,
    "vote": _vote,
    "get_council": _get_council,
    "list_councils": _list_councils,
}


def _action(request: Any) -> str:
    name = request.get("action") if isinstance(request, dict) else None
    known = listed(ACTIONS, "or")
    if not isinstance(name, str) or not name.strip():
        raise CouncilError("MISSING_ACTION", f"Send an object whose `action` is {known}.")
    if name.strip() not in ACTIONS:
        raise CouncilError("UNKNOWN_ACTION", f'There is no action "{clip(name, 40)}". Try {known}.')
    return name.strip()


def _council_id(request: Json) -> str:
    return str(_COUNCIL_ID.read(request.get("councilId")))


def _read(command: str, option: str, given: Json, key: str | None = None) -> Any:
    """By the rules of a command's option, so that every surface gives the same error."""
    return replace(COMMANDS[command].option(option), name=key or option).read(
        given.get(key or option)
    )


def _in_brief(council: Council) -> Json:
    whole = shapes.Council.json_of(council)
    shape = {key: whole[key] for key in ("id", "name", "topic", "votingMethod")}
    return {**shape, "memberCount": len(council.members)}


def _labelled(text: str, demonstration: bool) -> str:
    return f"{text} {message('DEMONSTRATION')}" if demonstration else text


def _escaped(value: Any) -> Any:
    match value:
        case str():
            return html.escape(value)
        case list():
            return [_escaped(each) for each in value]
        case dict():
            return {_escaped(key): _escaped(each) for key, each in value.items()}
    return value
