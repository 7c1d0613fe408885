"""What stands between the messages that a debate should have and those that it has. Pure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache, partial

from council_adapters.chat.delivery.bundles import Split, bundle, next_bundle
from council_adapters.chat.platform import Call, Content
from council_core.conversation.thread_history import CARD
from council_core.domain.debate.state import Debate
from council_core.domain.people import Place
from council_core.ports.stores import Delivery, Progress
from council_core.presentation.views.card import card
from council_core.presentation.views.posts.discussion import pointer
from council_core.presentation.views.thread import thread
from council_core.presentation.views.view import Post
from council_core.services.signals import Draft

POINTER = "pointer"
"""The key of the post that leads to a debate from the discussion that asked for it."""

POSTS_KEPT = 512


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

    @property
    def is_final_post(self) -> bool:
        return self.call is Call.SEND and self.priority is Priority.FINAL


class Layout:
    """Lays one debate out as messages, and redoes only what has changed since the last time.

    What it keeps is found by its content, so an entry that was erased is never shown again.
    """

    def __init__(self, split: Split) -> None:
        self.split = lru_cache(POSTS_KEPT)(split)
        self._messages = lru_cache(POSTS_KEPT)(partial(_messages, split))
        self._drawn_from: object = None
        self._contents: dict[str, Content] = {}

    def wanted(
        self, debate: Debate, drafts: Mapping[str, Draft], link: str = ""
    ) -> Mapping[str, Content]:
        """Returns the messages that the debate should have, by key and in order.

        `link` leads to the thread that `linked_thread` names.
        """
        if (drawn_from := ([*debate.entries], drafts, link)) == self._drawn_from:
            return self._contents
        mention = None if debate.has_thread else debate.opened.mention
        contents = {CARD: Content(self.split(card(debate, link))[0], answers=mention)}
        if debate.opened.called_from and debate.has_thread:
            contents[POINTER] = Content(self.split(pointer(debate, link))[0])
        for post in thread(debate, drafts):
            contents |= self._messages(post)
        self._drawn_from, self._contents = drawn_from, contents
        return contents


def _messages(split: Split, post: Post) -> dict[str, Content]:
    if post.draft and not post.view.text.strip():
        return {}
    first, *rest = split(post.view)
    contents = {
        post.key: Content(
            first, post.speaker, post.draft, secondary=post.secondary, pings=post.pings
        )
    }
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


def bundled(due: Sequence[Change], split: Split) -> tuple[list[Change], str | None]:
    """Returns the changes for a crowded channel: no new drafts, and the next posts as one.

    With them comes the first of those posts' keys, if their message has room for more.
    """
    due = [
        each for each in due if each.call is not Call.SEND or each.priority is not Priority.PASSING
    ]
    unsent = {each.key: each.content for each in due if each.content and each.is_final_post}
    keys = next_bundle(unsent, split)
    if len(keys) > 1:
        [(key, content)] = bundle(keys, unsent, split).items()
        together = Change(Call.SEND, key, content)
        due = [together if c.key == keys[0] else c for c in due if c.key not in keys[1:]]
    return due, keys[0] if keys and len(keys) == len(unsent) else None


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
        elif record.progress is Progress.SENT and record.digest != content.digest:
            passing = content.draft or (key == CARD and running)
            yield Change(Call.EDIT, key, content, Priority.PASSING if passing else priority)
