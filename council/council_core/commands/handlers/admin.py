"""Spending, and a server's settings."""

from typing import Annotated, Any, Literal

from council_core.commands.context import Context
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.domain.usage import Usage, dollars
from council_core.errors import CouncilError
from council_core.ports.ledger import Cap, Scope
from council_core.presentation.views.view import View, fields, lines
from council_core.reasons import Reason
from council_core.services.policy import POLICY, Policy, Who
from council_core.text import counted, inline

MONTH = 30 * 86_400


@command("usage", example={}, private=True)
async def usage(ctx: Context) -> View:
    """Show tokens and cost, and where they went."""
    caller, stores = ctx.caller, ctx.stores
    totals, caps = await stores.spent(caller.person), (await stores.policy()).caps_within(ctx.rules)

    async def spent(by: Literal["model", "person", "purpose"]) -> str:
        whose = None if caller.admin else caller.person.id
        rows = await stores.spent_by(by, since=ctx.now() - MONTH, person=whose)
        return lines(*(f"- {inline(name, 60)}: {used}" for name, used in rows[:8]))

    scopes = {"You": Scope.PERSON, "Everyone here": Scope.WORKSPACE}
    scopes |= {"The whole installation": Scope.INSTALLATION} if caller.operator else {}
    today = (
        f"**{who} today:** {totals.get(scope, Usage())} (cap: {_cap(caps[scope])})"
        for who, scope in scopes.items()
    )
    whose = "Last 30 days" if caller.admin else "Your last 30 days"
    parts = {
        f"{whose}, by model": await spent("model"),
        f"{whose}, by step": await spent("purpose"),
        f"{whose}, by person": await spent("person") if caller.admin else "",
    }
    return View(lines(*today), "Usage", fields(parts), footer="Daily caps reset at midnight UTC.")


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
) -> View:
    """Show or change this server's settings. For its admins."""
    ctx.permissions.require_admin(Reason.of("FORBIDDEN.config"))
    policy, rules = await ctx.stores.policy(), ctx.rules
    caps = {Scope.DEBATE: debate_cap, Scope.PERSON: person_cap, Scope.WORKSPACE: server_cap}
    wanted = {scope: amount for scope, amount in caps.items() if amount is not None}
    for scope, amount in wanted.items():
        if amount > (most := rules.caps[scope].dollars):
            message = f"That cap can be at most {dollars(most)}, which the bot's operator set."
            raise CouncilError("INVALID_CAP", message)
    changes: dict[str, Any] = {
        "starters": starters,
        "witnesses": evidence,
        "channels": channels and _channels(policy, channels, ctx.place.channel),
        "pace": pace,
        "caps": policy.caps | wanted if wanted else None,
        "keep_days": keep_days,
    }
    if changes := {name: value for name, value in changes.items() if value is not None}:
        policy = Policy.model_validate(policy.model_dump() | changes)
        await ctx.stores.values.put(POLICY, policy.model_dump_json())
    return _settings(ctx, policy, "Saved." if changes else "")


def _channels(policy: Policy, change: str, here: str) -> tuple[str, ...]:
    others = tuple(channel for channel in policy.channels if channel != here)
    if change == "not_here" and not others:
        raise CouncilError(
            "INVALID_CHANNELS",
            "That would leave no list of channels. Set `channels` to here in one where the "
            "council may sit, and it will sit only in those that you name.",
        )
    return {"here": (*others, here), "not_here": others, "everywhere": ()}[change]


def _settings(ctx: Context, policy: Policy, footer: str) -> View:
    rules = ctx.rules
    caps, allowed = policy.caps_within(rules), len(policy.channels)
    this = "including this" if ctx.place.channel in policy.channels else "not this"
    settings = {
        "starters": policy.starters,
        "evidence": policy.witnesses,
        "channels": f"{counted(allowed, 'channel')}, {this} one" if allowed else "everywhere",
        "pace": f"{rules.pace if policy.pace is None else policy.pace:g} s",
        "debate_cap": _cap(caps[Scope.DEBATE]),
        "person_cap": _cap(caps[Scope.PERSON]),
        "server_cap": _cap(caps[Scope.WORKSPACE]),
        "keep_days": policy.keep_days or "for ever",
    }
    text = lines(*(f"`{name}`: {value}" for name, value in settings.items()))
    return View(text, "Settings", footer=footer)


def _cap(cap: Cap) -> str:
    return f"{dollars(cap.dollars)}, or {cap.unpriced_tokens:,} tokens of unknown price"
