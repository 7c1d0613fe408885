"""The routes that say what a token opens: its workspace, with its councils, documents and roles."""

from fastapi import APIRouter

from council_adapters.web.access import Authorized
from council_adapters.web.paging import Offset, next_offset
from council_core import language
from council_core.commands import COMMANDS
from council_core.domain.councils import library
from council_core.presentation.messages import message
from council_core.presentation.messages.library import (
    preset_summary,
    preset_title,
    role_brief,
    role_focus,
    role_title,
)
from council_core.presentation.wire.answers import (
    CouncilPage,
    DocumentPage,
    DueReview,
    Identity,
    ReviewPage,
    Role,
    RoleLibrary,
    SeatedCouncil,
)

PAGE = 100
MOST_DUE = 10
_SEARCH = COMMANDS["documents"].option("search")

router = APIRouter(prefix="/api", tags=["Workspace"])


@router.get("/me")
async def read_the_token(access: Authorized) -> Identity:
    """Whose the token is, what it opens and when it expires."""
    has_model = access.ctx.questions.moderator_model()
    return Identity(
        workspace=access.claims.workspace,
        name=access.ctx.caller.person.name,
        language=language.current(),
        debate_id=access.claims.debate,
        demonstration=None if has_model else message("DEMONSTRATION"),
        expires_at=access.claims.exp,
    )


@router.get("/councils")
async def list_councils(access: Authorized, offset: Offset) -> CouncilPage:
    """The workspace's councils, oldest first."""
    ctx = access.whole_workspace()
    custom = await ctx.stores.roles.all()
    found = await ctx.stores.councils.page(offset, PAGE + 1)
    councils = [
        SeatedCouncil(**vars(each), agents=await ctx.questions.seats(each, custom))
        for each in found[:PAGE]
    ]
    current = await ctx.stores.councils.current(ctx.place.channel)
    return CouncilPage(
        councils=councils,
        next_offset=next_offset(found, offset, PAGE),
        current_id=current and current.id,
    )


@router.get("/reviews")
async def list_reviews(access: Authorized, offset: Offset) -> ReviewPage:
    """The debates with a review that is set or unanswered, the soonest first."""
    ctx = access.whole_workspace()
    found = (await ctx.stores.debates.to_review(ctx.place))[offset:]
    due = []
    for summary in [each for each in found if each.review_is_due(ctx.now())][:MOST_DUE]:
        debate = await ctx.debates.load(summary.id)
        if debate.brief and not debate.running:
            options, conditions = [each.label for each in debate.options], debate.brief.would_change
            due.append(DueReview(debate=summary, options=options, would_change=conditions))
    return ReviewPage(debates=found[:PAGE], due=due, next_offset=next_offset(found, offset, PAGE))


@router.get("/documents")
async def list_documents(access: Authorized, offset: Offset, search: str = "") -> DocumentPage:
    """What the council has been taught, newest first. `search` is for words of a title."""
    ctx, words = access.whole_workspace(), _SEARCH.read(search) or ""
    found = (await ctx.documents.matching(words, offset + PAGE + 1))[offset:]
    return DocumentPage(documents=found[:PAGE], next_offset=next_offset(found, offset, PAGE))


@router.get("/roles")
async def list_roles(access: Authorized) -> RoleLibrary:
    """The library's roles, the workspace's own, and the presets."""
    own = await access.whole_workspace().stores.roles.all()
    built_in = [
        each.model_copy(
            update={"title": role_title(each), "focus": role_focus(each), "brief": role_brief(each)}
        )
        for each in library.roles().values()
    ]
    presets = [
        each.model_copy(update={"title": preset_title(each), "summary": preset_summary(each)})
        for each in library.presets().values()
    ]
    roles = [*built_in, *(Role(**vars(each), custom=True) for each in own)]
    return RoleLibrary(roles=roles, presets=presets)
