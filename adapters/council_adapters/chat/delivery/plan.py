"""What stands between the messages that a debate should have and those that it has. Pure."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

from council_adapters.chat.platform import Call, Content
from council_core.conversation.thread_history import CARD
from council_core.domain.debate.state import Debate
from council_core.ports.stores import Delivery, Progress
from council_core.presentation.views.card import card
from council_core.presentation.views.thread import thread
from council_core.presentation.views.view import View
from council_core.services.signals import Draft

Split = Callable[[View], Sequence[View]]


@dataclass(frozen=True)
class Change:
    call: Call
    key: str
    content: Content | None = None
    urgent: bool = True
    """Drafts and the card's status are not: they can be skipped, and nothing waits for them."""


def wanted(debate: Debate, drafts: Mapping[str, Draft], split: Split) -> dict[str, Content]:
    """Returns the messages that the debate should have, by key and in order."""
    contents = {CARD: Content(split(card(debate))[0])}
    for post in thread(debate, drafts):
        if post.draft and not post.view.text.strip():
            continue
        first, *rest = split(post.view)
        contents[post.key] = Content(first, post.speaker, post.draft)
        for number, part in enumerate(() if post.draft else rest, 2):
            contents[f"{post.key}#{number}"] = Content(part, post.speaker)
    return contents


def changes(
    contents: Mapping[str, Content], records: Mapping[str, Delivery], *, running: bool
) -> list[Change]:
    """Returns the calls to make, in order: withdrawals, final text, then the card and drafts."""
    withdrawals = [
        Change(Call.DELETE, key)
        for key, record in records.items()
        if record.progress is Progress.SENT and key not in contents
    ]
    writes = _writes(contents, records, running)
    return withdrawals + sorted(writes, key=lambda change: not change.urgent)


def _writes(
    contents: Mapping[str, Content], records: Mapping[str, Delivery], running: bool
) -> Iterator[Change]:
    for key, content in contents.items():
        record = records.get(key)
        # One that is gone but keeps its id was deleted by someone else, and stays deleted.
        if record is None or record.message is None:
            yield Change(Call.SEND, key, content, urgent=not content.draft)
        elif record.progress is Progress.SENT and record.digest != digest(content):
            passing = content.draft or (key == CARD and running)
            yield Change(Call.EDIT, key, content, urgent=not passing)


def digest(content: Content) -> str:
    """Returns a hash of the content, without its link, which differs each time that it is made."""
    return sha256(ascii((content.view, content.draft)).encode()).hexdigest()[:16]
