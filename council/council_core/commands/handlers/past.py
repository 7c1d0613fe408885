"""Past decisions: finding them, taking them away, and saying how they turned out."""

from dataclasses import replace
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.handlers.shared_options import ThatDebate, WhichDebate
from council_core.commands.options import Kind, Option
from council_core.commands.table import command
from council_core.domain.checks import MAX_CHECKS
from council_core.domain.councils.track_record import Case
from council_core.domain.debate.events import OutcomeRecorded
from council_core.domain.debate.options import labelled
from council_core.domain.debate.results.verdict import proved_right
from council_core.errors import CouncilError
from council_core.presentation.export import as_json, as_markdown, brief_as_markdown
from council_core.presentation.messages import message
from council_core.presentation.views.brief.layout import details_view, draft_view
from council_core.presentation.views.card import card
from council_core.presentation.views.checks.posts import workings_view
from council_core.presentation.views.history import SHOWN, history_view, outcome_view
from council_core.presentation.views.view import View
from council_core.reasons import Reason
from council_core.text import gist, inline

FORMATS = {"markdown": as_markdown, "json": as_json, "brief": brief_as_markdown}


@command("history", example={"search": "monolith"}, private=True)
async def history(
    ctx: Context, search: Annotated[str, Option("Words from a question or its verdict")] = ""
) -> View:
    """Find past decisions."""
    found = await ctx.stores.debates.search(ctx.place, search, limit=SHOWN + 1)
    return history_view(found, search)


@command("export", example={"format": "json"}, private=True)
async def export(
    ctx: Context,
    debate: WhichDebate = None,
    format: Annotated[
        str, Option("Markdown by default; brief leaves out the transcript", choices=tuple(FORMATS))
    ] = "markdown",
) -> View:
    """Get a debate's brief and transcript as a file."""
    if debate and debate.lower() in FORMATS:  # `export json` fills the first option.
        format, debate = debate.lower(), None
    held = await ctx.find.debate(debate, or_vote=True, to_read=True)
    if format == "brief" and held.brief is None:
        raise CouncilError("NO_BRIEF")
    file = FORMATS[format](held)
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
    return workings_view([check for n, check in held.checks.items() if first <= n <= last])


@command("draft", private=True)
async def draft(ctx: Context, debate: ThatDebate = None) -> View:
    """Show the message that a brief has drafted for its next step."""
    held = await ctx.find.debate(debate)
    if not (held.brief and held.brief.draft):
        raise CouncilError("NO_BRIEF.draft")
    return draft_view(held, held.brief)


@command("outcome", example={"debate": "k7m2xq9d4a", "result": "Rewrite in stages"})
async def outcome(
    ctx: Context,
    debate: Annotated[str, Option("A debate's id, from history", suggest=suggestions.debates)],
    result: Annotated[
        str, Option("The option that proved right", suggest=suggestions.results, closed=True)
    ],
) -> View:
    """Record which of a debate's options proved right."""
    held, person = await ctx.find.debate(debate), ctx.caller.person
    ctx.permissions.require_owner(held.opened.starter.id, Reason.of("FORBIDDEN.outcome"))
    if held.brief is None or held.running:
        raise CouncilError("NO_BRIEF.outcome")
    option, none = labelled(result, held.options), message("OUTCOME.none")
    if option is None and gist(result) not in {gist(none), gist(none)[:1]}:
        labels = [*(each.label for each in held.options), none]
        raise CouncilError("INVALID_RESULT", options=[f'"{each}"' for each in labels])

    await ctx.debates.amend(held.id, lambda _: [OutcomeRecorded(result=option, by=person)])
    votes, truth = tuple(ballot.vote for ballot in held.brief.ballots), option and option.id
    if not held.demonstration:
        await ctx.stores.record_outcome(held.id, Case(votes=votes, truth=truth))
    right = [vote.voter for vote in votes if truth and vote.choice == truth]
    return outcome_view(held, held.brief, proved_right(option), right)
