"""Past decisions: finding them, and taking them away."""

from dataclasses import replace
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers.shared_options import ThatDebate, WhichDebate
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.domain.checks import MAX_CHECKS
from council_core.domain.debate.outdated_checks import outdating_evidence
from council_core.errors import CouncilError
from council_core.language import speaking
from council_core.presentation.export import as_json, as_markdown, brief_as_markdown
from council_core.presentation.messages import message
from council_core.presentation.views.brief.layout import details_view, draft_view
from council_core.presentation.views.card import card
from council_core.presentation.views.checks.posts import workings_view
from council_core.presentation.views.decisions.history import (
    MOST_ROWS,
    SHOWN,
    csv_view,
    history_view,
    home_view,
)
from council_core.presentation.views.view import View
from council_core.text import inline

FORMATS = ("markdown", "json", "brief")
MOST_COUNCILS = 200
"""How many of the newest are looked through for a person's own."""


@command("history", example={"search": "monolith"}, private=True)
async def history(
    ctx: Context,
    search: Annotated[str, Option("Words from a question, its brief, evidence or council")] = "",
    format: Annotated[str | None, Option("Get them as a file", choices=("csv",))] = None,
) -> View:
    """Find past decisions, with what was chosen and what is due."""
    found, partial = await ctx.decisions.search(search, limit=(MOST_ROWS if format else SHOWN) + 1)
    if format:
        return csv_view(found, await ctx.decisions.links(found), partial=partial)
    if not search:
        waiting = await ctx.stores.debates.to_review(ctx.place)
        due = [each for each in waiting if each.review_is_due(ctx.now())]
        found = [*due, *(each for each in found if each not in due)]
    related = await ctx.decisions.related(search, found) if len(found) < SHOWN else []
    links = await ctx.decisions.links([*found[:SHOWN], *related])
    return history_view(found, related, search, links, ctx.now(), partial=partial)


@command("home", private=True)
async def home(ctx: Context) -> View:
    """Show your running debates, your reviews and the councils."""
    person = ctx.caller.person.id
    debates = await ctx.stores.debates.involving(person)
    newest = await ctx.stores.councils.matching("", MOST_COUNCILS)
    councils = sorted(newest, key=lambda each: each.creator != person)
    return home_view(debates, councils, await ctx.decisions.links(debates), ctx.now())


@command("export", example={"format": "json"}, private=True)
async def export(
    ctx: Context,
    debate: WhichDebate = None,
    format: Annotated[
        str, Option("Markdown by default; brief leaves out the transcript", choices=FORMATS)
    ] = "markdown",
) -> View:
    """Get a debate's brief and transcript as a file."""
    if debate and debate.lower() in FORMATS:  # `export json` fills the first option.
        format, debate = debate.lower(), None
    held = await ctx.find.debate(debate, or_vote=True, to_read=True)
    if format != "brief":
        write = as_json if format == "json" else as_markdown
        file = write(held, await ctx.decisions.votes_on(held))
    elif held.brief:
        file = brief_as_markdown(held)
    else:
        raise CouncilError("NO_BRIEF")
    return View(message("REPLY.exported", question=inline(held.opened.question, 120)), file=file)


@command("details", private=True)
async def details(ctx: Context, debate: ThatDebate = None) -> View:
    """Show the ballots, sources and evidence behind a brief."""
    held = await ctx.find.debate(debate, or_vote=True, to_read=True)
    if not held.has_thread:
        return replace(card(held), private=True)
    if held.brief is None:
        raise CouncilError("NO_BRIEF")
    return details_view(held, held.brief)


@command("checks", private=True)
async def checks(
    ctx: Context,
    debate: ThatDebate = None,
    first: Annotated[int, Option("The first check's number", Kind.INTEGER)] = 1,
    last: Annotated[int, Option("The last check's number", Kind.INTEGER)] = MAX_CHECKS,
) -> View:
    """Show the code and sources behind a debate's checks."""
    held = await ctx.find.debate(debate, or_vote=True, to_read=True)
    with speaking(held.language):
        chosen = [check for n, check in held.checks.items() if first <= n <= last]
        return workings_view(chosen, outdating_evidence(held))


@command("draft", private=True)
async def draft(ctx: Context, debate: ThatDebate = None) -> View:
    """Show the message that a brief has drafted for its next step."""
    held = await ctx.find.debate(debate, to_read=True)
    if not (held.brief and held.brief.draft):
        raise CouncilError("NO_BRIEF.draft")
    return draft_view(held, held.brief)
