"""Options that several commands take."""

from typing import Annotated

from council_core.commands.handlers import suggestions
from council_core.commands.options import Kind, Option
from council_core.conversation.intake import Upload

MAX_NAME = 80
MAX_QUESTION = 6000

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
AFile = Annotated[Upload | None, Option("A document, spreadsheet or picture", Kind.FILE)]
