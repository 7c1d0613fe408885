"""Spending, and a server's settings."""

from typing import Annotated, Any

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.handlers.shared_options import DEFAULT
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.errors import CouncilError
from council_core.language import available, supported
from council_core.ports.ledger import Scope
from council_core.presentation.views.view import View
from council_core.presentation.views.workspace import USAGE_DAYS, settings_view, usage_view
from council_core.reasons import Reason
from council_core.services.policy import DAY, POLICY, Policy, Searching, Who
from council_core.services.workspace import Grouping
from council_core.text import clip


@command("usage", example={}, private=True)
async def usage(ctx: Context) -> View:
    """Show tokens and cost, and where they went."""
    caller, stores = ctx.caller, ctx.stores
    totals, caps = await stores.spent(caller.person), (await stores.policy()).caps_within(ctx.rules)
    since, whose = ctx.now() - USAGE_DAYS * DAY, None if caller.admin else caller.person.id
    groupings: list[Grouping] = ["model", "purpose"]
    if caller.admin:
        groupings.append("person")
    spent = {str(by): await stores.spent_by(by, since=since, person=whose) for by in groupings}
    return usage_view(caller, totals, caps, spent)


Dollars = float | None


@command("config", example={"pace": "5", "debate_cap": "0.50"}, private=True)
async def config(
    ctx: Context,
    starters: Annotated[
        str | None, Option("Who may start debates and votes", choices=(Who.EVERYONE, Who.ADMINS))
    ] = None,
    evidence: Annotated[str | None, Option("Who may add evidence", choices=tuple(Who))] = None,
    channels: Annotated[
        str | None,
        Option("Where the council may sit", choices=("here", "not_here", "everywhere")),
    ] = None,
    pace: Annotated[float | None, Option("Seconds between turns", Kind.NUMBER, most=30)] = None,
    debate_cap: Annotated[Dollars, Option("Dollars a debate", Kind.NUMBER)] = None,
    person_cap: Annotated[Dollars, Option("Dollars a person, each day", Kind.NUMBER)] = None,
    server_cap: Annotated[Dollars, Option("Dollars for everyone, each day", Kind.NUMBER)] = None,
    keep_days: Annotated[
        int | None, Option("Days to keep debates. 0 keeps them", Kind.INTEGER, most=36_500)
    ] = None,
    search: Annotated[
        str | None, Option("Which channels' debates may search the web", choices=tuple(Searching))
    ] = None,
    language: Annotated[
        str | None,
        Option("The language of public replies, such as es", suggest=suggestions.languages),
    ] = None,
) -> View:
    """Show or change this server's settings. For its admins."""
    ctx.permissions.require_admin(Reason.of("FORBIDDEN.config"))
    policy, rules = await ctx.stores.policy(), ctx.rules
    caps = {Scope.DEBATE: debate_cap, Scope.PERSON: person_cap, Scope.WORKSPACE: server_cap}
    wanted = {scope: amount for scope, amount in caps.items() if amount is not None}
    for scope, amount in wanted.items():
        if amount > (most := rules.caps[scope].dollars):
            raise CouncilError("INVALID_CAP", most=most)
    changes: dict[str, Any] = {
        "starters": starters,
        "witnesses": evidence,
        "channels": channels and _channels(policy, channels, ctx.place.channel),
        "pace": pace,
        "caps": policy.caps | wanted if wanted else None,
        "keep_days": keep_days,
        "search": search,
    }
    changes = {name: value for name, value in changes.items() if value is not None}
    if language:
        changes["language"] = _language(language)
    if changes:
        policy = Policy.model_validate(policy.model_dump() | changes)
        await ctx.stores.values.put(POLICY, policy.model_dump_json())
    return settings_view(policy, rules, ctx.place.channel, saved=bool(changes))


def _language(code: str) -> str | None:
    """Returns the language that a code asks for, or None for the operator's."""
    if not (found := supported(code)) and code.lower() != DEFAULT:
        raise CouncilError("INVALID_LANGUAGE", code=clip(code, 40), known=available())
    return found


def _channels(policy: Policy, change: str, here: str) -> tuple[str, ...]:
    """Returns the allowed channels after a change. None at all means that every one is."""
    others = tuple(channel for channel in policy.channels if channel != here)
    if change == "not_here" and not others:
        raise CouncilError("INVALID_CHANNELS")
    return {"here": (*others, here), "not_here": others, "everywhere": ()}[change]
