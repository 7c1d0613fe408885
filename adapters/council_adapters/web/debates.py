"""The routes that start, read and add to debates."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from council_adapters.web.access import Authorized
from council_adapters.web.bodies import openapi_body, read_options
from council_adapters.web.paging import Offset, next_offset
from council_core.commands import COMMANDS
from council_core.commands.context import Context
from council_core.commands.options import Kind, Option
from council_core.presentation.wire.answers import (
    DebatePage,
    DebateRecord,
    DebateStarted,
    EvidenceTaken,
    ReplyTaken,
)
from council_core.presentation.wire.base import Json
from council_core.presentation.wire.debates import Debate, DebateExport
from council_core.presentation.wire.votes import Vote

PAGE = 25

router = APIRouter(prefix="/api/debates", tags=["Debates"])

_DELIBERATE, _EVIDENCE = COMMANDS["deliberate"], COMMANDS["evidence"]
_COUNCIL_ID = replace(_DELIBERATE.option("council"), name="councilId", code="COUNCIL_ID")
_PACED = Option("Leave time between turns, for a person who is reading", Kind.FLAG, name="paced")
_QUESTION, _ROUNDS, _FILE = map(_DELIBERATE.option, ("question", "rounds", "file"))
_DEBATE_THIS = COMMANDS["debate_this"]
_ANSWER = _DEBATE_THIS.option("answer")
_TEXT = _EVIDENCE.option("text")
_SEARCH = COMMANDS["history"].option("search")


@router.post("", openapi_extra=openapi_body([_QUESTION, _COUNCIL_ID, _ROUNDS, _PACED, _FILE]))
async def start_a_debate(request: Request, access: Authorized) -> DebateStarted:
    """Answers `{debateId}` at once, while the debate runs."""
    ctx, given = access.whole_workspace(), await read_options(request, several_files=True)
    options = {each.name: given.get(each.name) for each in (_QUESTION, _ROUNDS, _FILE)}
    options["council"] = _COUNCIL_ID.read(given.get("councilId"))
    view = await _DELIBERATE.run(_paced(ctx, given), options)
    return DebateStarted(debate_id=view.debate)


@router.post("/from-answer", openapi_extra=openapi_body([_ANSWER, _PACED]))
async def debate_a_quick_answer(request: Request, access: Authorized) -> DebateStarted:
    """Runs `debate_this`, paced if a person is reading. Asked again, it gives the same debate."""
    ctx, given = access.whole_workspace(), await read_options(request)
    view = await _DEBATE_THIS.run(_paced(ctx, given), {"answer": given.get("answer")})
    return DebateStarted(debate_id=view.debate)


def _paced(ctx: Context, given: Json) -> Context:
    paced = bool(_PACED.read(given.get("paced")))
    return replace(ctx, caller=ctx.caller.model_copy(update={"paced": paced}))


@router.get("")
async def list_debates(access: Authorized, offset: Offset, search: str = "") -> DebatePage:
    """Newest first. `search` finds what `history` finds."""
    ctx, words = access.whole_workspace(), _SEARCH.read(search) or ""
    found, partial = await ctx.decisions.search(words, offset=offset, limit=PAGE + 1)
    related = [] if offset or len(found) > PAGE else await ctx.decisions.related(words, found)
    return DebatePage(
        debates=found[:PAGE],
        related=related,
        partial=partial,
        next_offset=next_offset(found, offset, PAGE),
    )


@router.get("/{debate}")
async def read_a_debate(debate: str, access: Authorized) -> DebateRecord:
    """Its state, members, evidence and votes, and its brief when there is one."""
    ctx, summary = access.ctx, await access.debate(debate)
    held = await ctx.debates.load(summary.id)
    return DebateRecord(
        **vars(Debate.of(held)),
        votes=[Vote.of(each) for each in await ctx.decisions.votes_on(held)],
        review_is_due=summary.review_is_due(ctx.now()) and not held.running,
    )


@router.post("/{debate}/evidence", openapi_extra=openapi_body([_TEXT, _FILE]))
async def add_evidence(debate: str, request: Request, access: Authorized) -> EvidenceTaken:
    """The round runs again with it, and an ended debate reopens. A file needs no text."""
    await access.debate(debate)
    given = await read_options(request, several_files=True)
    files = given.get("file", [])
    text = replace(_TEXT, required=not files).read(given.get("text")) or ""
    # Looked up again, as the debate may have ended while the file was arriving.
    summary = await access.debate(debate)
    piece = await access.ctx.participant.submit_evidence(
        summary, text, files, access.ctx.request_id
    )
    return EvidenceTaken(debate_id=summary.id, evidence_id=piece.label)


@router.post("/{debate}/replies", openapi_extra=openapi_body([_TEXT]))
async def reply(debate: str, request: Request, access: Authorized) -> ReplyTaken:
    """Sorts the text as a reply in a thread is sorted, acts on it, and says what it was."""
    ctx, summary = access.whole_workspace(), await access.debate(debate)
    text = _TEXT.read((await read_options(request)).get("text"))
    typed = await ctx.reply(summary, text, reopens=True)
    return ReplyTaken(debate_id=summary.id, kind=await typed.kind())


@router.get(
    "/{debate}/export",
    response_model=DebateExport,
    responses={200: {"content": {"text/markdown": {}}}},
)
async def export_a_debate(debate: str, access: Authorized, format: str = "markdown") -> Response:
    """The brief and transcript as a file: `markdown` or `json`."""
    summary = await access.debate(debate)
    file = (await access.run("export", {"debate": summary.id, "format": format})).file
    assert file
    headers = {"Content-Disposition": f'attachment; filename="{file.name}"'}
    return Response(file.content, media_type=file.media_type, headers=headers)
