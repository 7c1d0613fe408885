"""What a reply calls for. Pure.

A reply is judged against the log, so hearing one twice, or late, changes nothing.
"""

from enum import Enum, auto

from council_core.conversation.reply import Reply
from council_core.conversation.reply_filter import is_aside, says_something
from council_core.conversation.thread_history import ThreadHistory
from council_core.conversation.uploads import files_among, removed_files
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.state import Debate


class Action(Enum):
    IGNORE = auto()
    ADD = auto()
    """As whatever the sorter finds it to be. An ended debate lists evidence as not weighed."""
    ADD_AND_REOPEN = auto()
    """The same, but evidence reopens the debate."""
    DISCARD = auto()
    """It was unsorted or a question, and an edit has left nothing of that."""
    REOPEN = auto()
    CORRECT = auto()
    WITHDRAW = auto()
    FINISH_READING = auto()
    """It is evidence already, but a crash may have cut short the reading of its files."""
    WAIT = auto()
    """It depends on whether its author had seen the ending, which is on its way to the thread."""


def decide(debate: Debate, reply: Reply, history: ThreadHistory, *, may_wait: bool) -> Action:
    """Returns what to do about a new or edited reply.

    Without `may_wait`, an ending that has not been shown is taken to come after the reply.
    """
    counts = not is_aside(reply.text) and bool(reply.uploads or says_something(reply.text))
    earlier = evidence_from(debate, reply.id)
    if earlier and not earlier[-1].withdrawn:
        return _revision(earlier[-1], reply, counts=counts)
    is_open = reply.id in debate.replies.unsorted or debate.exchange_from(reply.id)
    if is_open and reply.edited and not counts:
        return Action.DISCARD
    if earlier and not history.was_edited_out(earlier[-1]):
        return Action.IGNORE  # the button or a deletion withdrew it, and no edit undoes that
    if not earlier and _is_outside_sittings(reply, history):
        return Action.IGNORE
    if debate.running:
        return Action.ADD if counts else Action.IGNORE
    return _after_the_end(reply, history.ending_shown_at(), counts=counts, may_wait=may_wait)


def evidence_from(debate: Debate, message: str) -> list[Evidence]:
    """Returns the evidence that a message gave: several, if it was edited to an aside and back."""
    return [piece for piece in debate.evidence.values() if message_of(piece) == message]


def message_of(piece: Evidence) -> str:
    """Returns the id of the message that gave the evidence, or "" if a command did."""
    return (piece.origin or "").partition(":")[0]


def next_origin(debate: Debate, message: str) -> str:
    """Returns the origin under which to store evidence from this message."""
    earlier = evidence_from(debate, message)
    return f"{message}:{len(earlier)}" if earlier else message


def _revision(piece: Evidence, reply: Reply, *, counts: bool) -> Action:
    lost_a_file = removed_files(files_among(piece.names), reply.uploads)
    if lost_a_file or (reply.edited and reply.text != piece.text):
        return Action.CORRECT if counts else Action.WITHDRAW
    return Action.FINISH_READING if piece.unread else Action.IGNORE


def _is_outside_sittings(reply: Reply, history: ThreadHistory) -> bool:
    """Whether it was sent while no debate ran. Between sittings, a mention of the bot counts."""
    if history.is_before_debate(reply.at):
        return True
    return not reply.mentions_bot and history.is_between_sittings(reply.at)


def _after_the_end(reply: Reply, shown_at: float | None, *, counts: bool, may_wait: bool) -> Action:
    """A mention reopens the debate. Other evidence is kept only if it came before the ending."""
    if counts and reply.mentions_bot:
        return Action.ADD_AND_REOPEN
    is_bare_mention = reply.mentions_bot and not reply.text.strip()
    if not (counts or is_bare_mention):
        return Action.IGNORE
    if shown_at is None and may_wait:
        return Action.WAIT
    if shown_at is None or reply.at < shown_at:
        return Action.ADD if counts else Action.IGNORE
    return Action.IGNORE if counts else Action.REOPEN
