"""Calling the council into a chat: what a mention asks for, and reading the discussion."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from council_core.conversation.phrases import phrases, plain_words
from council_core.conversation.reply import Reply
from council_core.conversation.reply_filter import is_aside, says_something
from council_core.conversation.uploads import MAX_FILES, Upload, by_unique_name
from council_core.domain.debate.discussion import ChatMessage, Discussion
from council_core.domain.debate.screening import is_small_talk
from council_core.domain.people import Place
from council_core.text import id_for, well_formed

logger = logging.getLogger(__name__)

MOST_MESSAGES = 100
MOST_SCANNED = 300
"""How many of a thread's latest messages a platform gives, since some will be left out."""
LONGEST_MESSAGE = 4000
READING_PATIENCE = 10


@dataclass(frozen=True)
class Posted:
    """A message of a discussion, as its platform has it. Of our own, only quick answers."""

    author: str = ""
    text: str = ""
    uploads: Sequence[Upload] = ()
    quick_answer: str | None = None
    """The id of the quick answer that it is."""
    id: str = ""


ReadDiscussion = Callable[[], Awaitable[Sequence[Posted]]]
"""Gives the message that started it, then the latest ones, oldest first."""


@dataclass(frozen=True)
class Summons:
    """How the council was called in chat, beyond a command's options."""

    read: ReadDiscussion | None = None
    """It is called only once the caller is known to be allowed to ask."""
    mention: Reply | None = None
    thread: Place | None = None
    """The discussion's thread, if a debate will run elsewhere."""


@dataclass(frozen=True)
class DiscussionRead:
    discussion: Discussion | None
    files: dict[str, Upload]
    """The asker's own, then the discussion's latest, by the names that the discussion uses."""
    quick_answer: str | None = None
    """The id of the latest quick answer in it."""


class Wanted(Enum):
    NOTHING = auto()
    HELP = auto()
    ANSWER = auto()


def wanted_by(mention: Reply) -> Wanted:
    """Returns what a mention of the bot calls for, in a place that holds no debate."""
    if mention.edited or is_aside(mention.text):
        return Wanted.NOTHING
    if says_something(mention.text):
        return Wanted.HELP if is_small_talk(mention.text) else Wanted.ANSWER
    is_bare = not mention.text.strip(" ?!.,")
    greets = phrases("greeting").mark(plain_words(mention.text))
    return Wanted.HELP if is_bare or greets else Wanted.NOTHING


def answer_id(mention: Reply) -> str:
    """Returns the id of a mention's answer, by which hearing it twice opens only one."""
    place = mention.caller.place
    return id_for(f"{place.workspace}/{place.channel}/{mention.id}")


async def read_discussion(summons: Summons, own: Sequence[Upload]) -> DiscussionRead:
    """Returns what was said where the council was called. `own` are the question's files."""
    own = [*own, *(summons.mention.uploads if summons.mention else ())]
    if summons.read is None:
        return DiscussionRead(None, by_unique_name(own))
    try:
        async with asyncio.timeout(READING_PATIENCE):
            posted = await summons.read()
    except Exception as error:  # Whatever the platform's trouble is, the question goes on.
        logger.warning("discussion was not read: %s", type(error).__name__)
        return DiscussionRead(Discussion(unreadable=True), by_unique_name(own))

    said = [each for each in posted if (each.text or each.uploads) and not is_aside(each.text)]
    kept = said[:1] + said[1:][1 - MOST_MESSAGES :]
    files = by_unique_name([*own, *(file for each in kept[::-1] for file in each.uploads)])
    names = {id(upload): name for name, upload in files.items()}
    messages = tuple(
        ChatMessage(
            id=each.id,
            author=well_formed(each.author),
            text=as_copied(each.text),
            files=tuple(names[id(upload)] for upload in each.uploads),
        )
        for each in kept
    )
    answer = next((each.quick_answer for each in posted[::-1] if each.quick_answer), None)
    discussion = Discussion(messages=messages, whole=len(kept) == len(said))
    latest = dict(list(files.items())[: max(MAX_FILES, len(own))])
    return DiscussionRead(discussion if messages or answer else None, latest, answer)


def as_copied(text: str) -> str:
    """Returns a message's text as a discussion holds it."""
    text = well_formed(text)
    return text if len(text) <= LONGEST_MESSAGE else f"{text[:LONGEST_MESSAGE]}…"
