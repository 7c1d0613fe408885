"""The JSON actions: one object in, one out, and never an exception for bad input.

An action renames its fields for a command of the table, runs that, and gives the result as data.
"""

import html
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from council_core.commands import COMMANDS
from council_core.commands.context import Context
from council_core.commands.handlers.rosters import Roster
from council_core.commands.options import Kind, Option
from council_core.domain.councils import editing
from council_core.domain.councils.council import Council
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.summary import Status
from council_core.errors import CouncilError
from council_core.language import listed
from council_core.presentation.messages import explain, message
from council_core.presentation.wire import briefs
from council_core.presentation.wire import councils as council_shapes
from council_core.presentation.wire import votes as vote_shapes
from council_core.presentation.wire.base import Json
from council_core.reasons import Reason
from council_core.text import clip, plain

Answer = tuple[str, Json]

_COUNCIL_ID = Option(
    "The council's id", limit=10_000, name="councilId", code="COUNCIL_ID", required=True
)
_MEMBER_FIELDS = ("name", "role", "perspective", "weight", "model", "avatar")
_LIMIT = Option("How many", Kind.INTEGER, least=1, most=1000, name="limit")
_CURSOR = Option("Where to go on from", Kind.INTEGER, most=10**9, name="cursor")


async def perform(ctx: Context, request: Any) -> Json:
    """Returns an action's answer. Its strings are HTML-escaped, for callers' pages."""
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
    given = {key: request.get(key) for key in ("name", "topic")}
    given["voting"] = request.get("votingMethod")
    council = (await _roster(ctx, "create", given, voting="votingMethod")).council
    text = message(
        "ACTION.create_council",
        name=council.name,
        topic=council.topic,
        voting=Reason.of(f"COUNTING.{council.voting}"),
    )
    return text, {"councilId": council.id, "council": council_shapes.Council.json_of(council)}


async def _add_member(ctx: Context, request: Json) -> Answer:
    given: Json = {"council": (await _council(ctx, request)).id}
    if not isinstance(fields := request.get("member"), dict):
        raise CouncilError("MISSING_MEMBER")
    roster = await _roster(ctx, "add", given | {key: fields.get(key) for key in _MEMBER_FIELDS})
    council, member, size = roster.council, roster.member, len(roster.council.members)
    assert member
    text = message(
        "ACTION.add_member", name=member.name, role=member.role, council=council.name, size=size
    )
    added = council_shapes.Member.json_of(member)
    return text, {"councilId": council.id, "member": added, "memberCount": size}


async def _remove_member(ctx: Context, request: Json) -> Answer:
    given = {"council": (await _council(ctx, request)).id, "name": request.get("memberName")}
    roster = await _roster(ctx, "remove", given, name="memberName")
    council, member, size = roster.council, roster.member, len(roster.council.members)
    assert member
    text = message("ACTION.remove_member", name=member.name, council=council.name, size=size)
    removed = council_shapes.Member.json_of(member)
    return text, {"councilId": council.id, "removedMember": removed, "memberCount": size}


async def _deliberate(ctx: Context, request: Json) -> Answer:
    council, command = await _council(ctx, request), COMMANDS["deliberate"]
    question = command.option("question").read(request.get("question"))
    # Unlike the command, this never convenes members, and lets templates answer any text.
    editing.require_members(council)
    program = replace(
        ctx,
        caller=ctx.caller.model_copy(update={"paced": False, "streamed": False}),
        screens_questions=any(seat.model for seat in await ctx.questions.seats(council)),
    )
    opened = await command.run(program, {"question": question, "council": council.id})
    assert opened.debate
    debate = await ctx.debates.ended(opened.debate)
    if debate.status is not Status.COMPLETE or debate.brief is None:
        raise CouncilError(f"DEBATE_{debate.status.name}.action", ending=debate.ending)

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
                "position": debate.label(ballot.vote.choice or ABSTAIN) if ballot else "absent",
                "rationale": plain("\n\n".join(said)) or explain(brief.absent.get(seat.id)),
            }
        )
    text = message(
        "ACTION.deliberate",
        question=question,
        council=council.name,
        verdict=brief.verdict,
        summary=plain(brief.summary_with_terms),
    )
    return _labelled(text, debate.demonstration), {
        "councilId": council.id,
        "debateId": debate.id,
        "question": question,
        "memberCount": len(debate.seats),
        "positions": positions,
        "brief": briefs.Brief.of(debate, brief).to_json(),
    }


async def _vote(ctx: Context, request: Json) -> Answer:
    council = await _council(ctx, request)
    # Programs share one channel, so only this council's own latest debate is remembered.
    recent = await ctx.stores.debates.in_channel(ctx.place)
    latest = next((each.id for each in recent if each.council == council.name), None)
    given = {"proposal": request.get("proposal"), "council": council.id, "debate": latest}
    view = await COMMANDS["vote"].run(replace(ctx, votes_recall_the_channel=False), given)
    assert view.debate
    held = await ctx.debates.load(view.debate)
    vote = vote_shapes.Vote.of(held)
    result = message(
        f"ACTION.vote_{vote.outcome}",
        council=council.name,
        proposal=held.opened.question,
        margin=held.decision and held.decision.margin,
    )
    return _labelled(result, held.demonstration), {"councilId": council.id, **vote.to_json()}


async def _get_council(ctx: Context, request: Json) -> Answer:
    council = await _council(ctx, request)
    members = listed(f"{each.name} ({each.role})" for each in council.members)
    text = message(
        "ACTION.get_council",
        name=council.name,
        topic=council.topic,
        voting=Reason.of(f"COUNTING.{council.voting}"),
        members=members or Reason.of("ACTION.no_members"),
    )
    return text, {"council": council_shapes.Council.json_of(council)}


async def _list_councils(ctx: Context, request: Json) -> Answer:
    councils = ctx.stores.councils
    limit, start = _LIMIT.read(request.get("limit")), _CURSOR.read(request.get("cursor")) or 0
    total = await councils.count()
    page = await councils.page(start, limit or total)
    more = start + len(page) < total
    names = clip(listed(each.name for each in page), 2000)
    return message("ACTION.list_councils", total=total, names=names), {
        "count": len(page),
        "total": total,
        "councils": [_in_brief(each) for each in page],
        "nextCursor": str(start + len(page)) if more else None,
    }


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
    if not isinstance(name, str) or not name.strip():
        raise CouncilError("MISSING_ACTION", known=tuple(ACTIONS))
    if name.strip() not in ACTIONS:
        raise CouncilError("UNKNOWN_ACTION", name=clip(name, 40), known=tuple(ACTIONS))
    return name.strip()


async def _council(ctx: Context, request: Json) -> Council:
    return await ctx.find.council(_COUNCIL_ID.read(request.get("councilId")))


async def _roster(ctx: Context, command: str, given: Json, /, **known_as: str) -> Roster:
    view = await COMMANDS[command].run(ctx, given, known_as)
    assert isinstance(view, Roster)
    return view


def _in_brief(council: Council) -> Json:
    whole = council_shapes.Council.json_of(council)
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
