"""What stands between the messages that a debate should have and those that it has. Pure."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from hashlib import sha256

from council_adapters.chat.platform import Call, Content
from council_core.conversation.thread_history import CARD
from council_core.domain.debate.state import Debate
from council_core.domain.people import Place
from council_core.ports.stores import Delivery, Progress
from council_core.presentation.views.card import card
from council_core.presentation.views.posts.discussion import pointer
from council_core.presentation.views.thread import thread
from council_core.presentation.views.view import View
from council_core.services.signals import Draft

POINTER = "pointer"
"""The key of the post that leads to a debate from the discussion that asked for it."""

Split = Callable[[View], Sequence[View]]


class Priority(Enum):
    """Its value is the share of an allowance that such calls may fill."""

    FINAL = 1.0
    """Turns and the moderator's posts. A paced debate waits for them."""
    SECONDARY = 0.8
    """Receipts and answers. They must all be shown, but nothing waits for them."""
    PASSING = 0.6
    """Drafts and the card's status, which can be skipped."""


@dataclass(frozen=True)
class Change:
    call: Call
    key: str
    content: Content | None = None
    priority: Priority = Priority.FINAL


def wanted(
    debate: Debate, drafts: Mapping[str, Draft], split: Split, link: str = ""
) -> dict[str, Content]:
    """Returns the messages that the debate should have, by key and in order.

    `link` leads to the thread that `linked_thread` names.
    """
    contents = {CARD: Content(split(card(debate, link))[0], answers=debate.opened.mention)}
    if debate.opened.called_from and debate.has_thread:
        contents[POINTER] = Content(split(pointer(debate, link))[0])
    for post in thread(debate, drafts):
        if post.draft and not post.view.text.strip():
            continue
        first, *rest = split(post.view)
        contents[post.key] = Content(first, post.speaker, post.draft, secondary=post.secondary)
        for number, part in enumerate(() if post.draft else rest, 2):
            contents[f"{post.key}#{number}"] = Content(part, post.speaker, secondary=post.secondary)
    return contents


def linked_thread(debate: Debate, own: Place | None) -> Place | None:
    """Returns the thread that a post links to: a past decision's, or else the debate's `own`."""
    if decision := debate.quick_answer and debate.quick_answer.decision:
        return decision.place if decision.place.surface is debate.opened.place.surface else None
    return own if debate.opened.called_from else None


def changes(
    contents: Mapping[str, Content], records: Mapping[str, Delivery], *, running: bool
) -> list[Change]:
    """Returns the calls to make: withdrawals, then posts and edits in the thread's order."""
    withdrawals = [
        Change(Call.DELETE, key)
        for key, record in records.items()
        if record.progress is Progress.SENT and key not in contents
    ]
    return [*withdrawals, *_writes(contents, records, running)]


def candidates(due: Sequence[Change]) -> list[Change]:
    """Returns the changes that may be made next, the best first. The limits choose among them.

    New posts keep their order, except that one which has to wait holds up no higher priority.
    """
    final = [change for change in due if change.priority is Priority.FINAL]
    secondary = [change for change in due if change.priority is Priority.SECONDARY]
    heads = [*final[:1], *_first_post(secondary)]
    if final and final[0].call is Call.EDIT:  # waiting for one holds up no new post
        heads += _first_post(final)
    # The newest receipt first, since people are waiting to see themselves on it.
    edits = [change for change in reversed(secondary) if change.call is Call.EDIT]
    passing = [] if final else [change for change in due if change.priority is Priority.PASSING]
    return [*sorted(heads, key=due.index), *edits, *passing]


def digest(content: Content) -> str:
    """Returns a hash of the content, without its link, which differs each time that it is made."""
    return sha256(ascii((content.view, content.draft)).encode()).hexdigest()[:16]


def _first_post(due: Sequence[Change]) -> list[Change]:
    return [change for change in due if change.call is Call.SEND][:1]


def _writes(
    contents: Mapping[str, Content], records: Mapping[str, Delivery], running: bool
) -> Iterator[Change]:
    for key, content in contents.items():
        record = records.get(key)
        priority = Priority.SECONDARY if content.secondary else Priority.FINAL
        # One that is gone but keeps its id was deleted by someone else, and stays deleted.
        if record is None or record.message is None:
            yield Change(Call.SEND, key, content, Priority.PASSING if content.draft else priority)
        elif record.progress is Progress.SENT and record.digest != digest(content):
            passing = content.draft or (key == CARD and running)
            yield Change(Call.EDIT, key, content, Priority.PASSING if passing else priority)
