"""What autocomplete and menus offer."""

from collections.abc import Iterable, Mapping
from typing import Any

from council_core import language
from council_core.commands.context import Context
from council_core.commands.lookup import AUTO
from council_core.commands.options import Suggestion
from council_core.domain.councils import library
from council_core.domain.debate.options import DebateOption
from council_core.domain.debate.summary import DebateSummary
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_core.presentation.messages.library import (
    preset_summary,
    preset_title,
    role_focus,
    role_title,
)
from council_core.presentation.views.decisions.follow_up import choices
from council_core.presentation.views.phrasing import labelled, remarked
from council_core.presentation.views.view import WRITER
from council_core.text import clip

MOST = 25
LONGEST = 100
"""Characters of a value that Discord takes."""
Others = Mapping[str, Any]


async def councils(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    found = await ctx.stores.councils.matching(typed, MOST)
    return [Suggestion(clip(labelled(each.name, each.topic), 100), each.id) for each in found]


async def councils_or_auto(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    auto = _matching(typed, [(message("HELP.auto"), AUTO)])
    return [*auto, *await councils(ctx, typed, others)][:MOST]


async def members(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    try:
        council = await ctx.find.council(others.get("council"))
    except CouncilError:
        return []
    return _matching(typed, ((each.name, each.name) for each in council.members))


async def seats(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    try:
        debate = await ctx.find.debate(others.get("debate"), to_read=True)
    except CouncilError:
        return []
    members = [(seat.name, seat.id) for seat in debate.seats]
    return _matching(typed, [*members, (message("ANSWER.writer_choice"), WRITER.name)])


async def roles(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    known = [*await ctx.stores.roles.all(), *library.roles().values()]
    return _matching(
        typed, ((labelled(role_title(role), role_focus(role)), role.key) for role in known)
    )


async def presets(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    return _matching(
        typed,
        ((labelled(preset_title(p), preset_summary(p)), p.key) for p in library.presets().values()),
    )


async def models(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    return _matching(typed, ((m, m) for m in ctx.rules.allowed_models if "*" not in m))


async def debates(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    found = await ctx.stores.debates.search(ctx.place, typed, limit=MOST)
    return [Suggestion(_debate_label(each), each.id) for each in found]


def _debate_label(debate: DebateSummary) -> str:
    status = message(f"LISTED_AS.{debate.status}")
    room = LONGEST + 1 - len(remarked("?", status))
    return remarked(clip(debate.question, min(85, room)), status)


async def options(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    try:
        debate = await ctx.find.debate(others.get("debate"), to_read=True)
    except CouncilError:
        return []
    return _matching(typed, map(_labelled_option, debate.options))


async def results(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    try:
        offered = choices(await ctx.find.debate(others.get("debate"), to_read=True))
    except CouncilError:
        return []
    none = message("OUTCOME.none")
    return _matching(typed, [*map(_labelled_option, offered), (none, none)]) if offered else []


def _labelled_option(option: DebateOption) -> tuple[str, str]:
    return option.label, option.label if len(option.label) <= LONGEST else option.short_id


async def documents(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    found = await ctx.documents.matching(typed, MOST)
    return [Suggestion(clip(each.title, 100), each.id) for each in found]


async def languages(ctx: Context, typed: str, others: Others) -> list[Suggestion]:
    return _matching(typed, ((language.own_name(code), code) for code in language.available()))


def _matching(typed: str, pairs: Iterable[tuple[str, str]]) -> list[Suggestion]:
    wanted = typed.strip().casefold()
    found = (pair for pair in pairs if any(wanted in each.casefold() for each in pair))
    return [Suggestion(clip(label, 100), value) for label, value in found][:MOST]
