"""The routes that report a workspace's spending and settings. Its token is an admin's."""

from functools import partial

from fastapi import APIRouter

from council_adapters.web.access import Authorized
from council_adapters.web.paging import Offset, next_offset
from council_core.ports.ledger import Scope
from council_core.presentation.views.workspace import USAGE_DAYS
from council_core.presentation.wire.administration import (
    DailyTotal,
    DebateCost,
    Share,
    UsageReport,
    WorkspaceSettings,
)
from council_core.presentation.wire.briefs import Cost
from council_core.services.policy import DAY

PAGE = 25

router = APIRouter(prefix="/api", tags=["Workspace"])


@router.get("/usage")
async def read_the_usage(access: Authorized, offset: Offset) -> UsageReport:
    """Today's totals beside their caps, where recent spending went, and each debate's cost."""
    ctx = access.whole_workspace()
    stores, person = ctx.stores, ctx.caller.person
    totals, caps = await stores.spent(person), (await stores.policy()).caps_within(ctx.rules)
    scopes = [Scope.PERSON, Scope.WORKSPACE, *([Scope.INSTALLATION] if ctx.caller.operator else [])]
    spent_by = partial(stores.spent_by, since=ctx.now() - USAGE_DAYS * DAY)
    found, _ = await ctx.decisions.search("", offset=offset, limit=PAGE + 1)
    return UsageReport(
        today=[DailyTotal(scope=s, cost=Cost.of(totals[s]), cap=caps[s]) for s in scopes],
        debate_cap=caps[Scope.DEBATE],
        days=USAGE_DAYS,
        by_model=[Share.of(*each) for each in await spent_by("model")],
        by_step=[Share.of(*each) for each in await spent_by("purpose")],
        by_person=[Share.of(*each) for each in await spent_by("person")],
        debates=[
            DebateCost(
                debate_id=each.id,
                question=each.question,
                created_at=each.opened_at,
                cost=Cost.of((await stores.spent(person, each.id))[Scope.DEBATE]),
            )
            for each in found[:PAGE]
        ],
        next_offset=next_offset(found, offset, PAGE),
    )


@router.get("/settings")
async def read_the_settings(access: Authorized) -> WorkspaceSettings:
    """What `config` has set, with the installation's defaults for the rest."""
    ctx = access.whole_workspace()
    return WorkspaceSettings.of(await ctx.stores.policy(), ctx.rules)
