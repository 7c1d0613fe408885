"""Options that several commands take."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.handlers import suggestions
from council_core.commands.options import Kind, Option
from council_core.conversation.uploads import Upload
from council_core.domain.councils import editing
from council_core.domain.councils.library import find_role, roles
from council_core.domain.councils.roles import Role
from council_core.domain.debate.options import DebateOption, labelled
from council_core.errors import CouncilError
from council_core.presentation.messages.library import role_title
from council_core.reasons import Reason

DEFAULT = "default"
"""In place of a choice, such as a member's own model: there is none."""
MAX_NAME = 80
MAX_QUESTION = 6000
PAGE = 10

WhichCouncil = Annotated[
    str | None,
    Option("A council's name or id. Left out, the current one", suggest=suggestions.councils),
]
CouncilOrAuto = Annotated[
    str | None, Option("A council's name or id, or auto", suggest=suggestions.councils_or_auto)
]
WhichDebate = Annotated[
    str | None,
    Option("A debate's id. Left out, the one here", suggest=suggestions.debates),
]
ThatDebate = Annotated[str | None, Option("A debate's id", hidden=True)]
_FILE = Option("A document, spreadsheet or picture", Kind.FILE)
AFile = Annotated[Upload | None, _FILE]
SomeFiles = Annotated[Upload | list[Upload] | None, _FILE]
"""Chat gives one, and the web may give several."""
WhichPage = Annotated[int, Option("Which page", Kind.INTEGER, least=1, most=1_000_000)]
Confirmed = Annotated[bool, Option("Do not ask first", Kind.FLAG, hidden=True)]


async def known_role(ctx: Context, spelling: str) -> Role:
    """Returns the library's or the workspace's role with this name, or raises with near ones."""
    custom = await ctx.stores.roles.all()
    shown_as = (role for role in roles().values() if editing.same_name(role_title(role), spelling))
    found = find_role(spelling, custom) or next(shown_as, None)
    return found or editing.known_role(spelling, custom)


def count_pages(total: int, wanted: int) -> int:
    """Returns how many pages this many items fill. Raises if the wanted one is past the last."""
    pages = -(-total // PAGE)
    if wanted > pages:
        raise CouncilError("INVALID_PAGE", pages=pages)
    return pages


def find_option(options: Sequence[DebateOption], given: str) -> DebateOption | None:
    """Returns the option with this label, or with this short id from a button."""
    by_id = (each for each in options if each.short_id == given)
    return labelled(given, options) or next(by_id, None)


def quoted(labels: Iterable[str]) -> list[Reason]:
    """Returns options' labels, for an error to list."""
    return [Reason.of("OPTION.quoted", label=label) for label in labels]
