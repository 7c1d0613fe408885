"""Taking an edit or a deletion to the debates that copied a message, but do not hear its thread.

They are those that were called into its discussion, and the earlier debates of its thread.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from council_core.conversation.links import links_in
from council_core.conversation.reply_filter import is_aside
from council_core.conversation.rules import evidence_from
from council_core.conversation.summons import as_copied
from council_core.conversation.uploads import Upload, files_among, removed_files
from council_core.domain.debate import events as ev
from council_core.domain.debate import user_actions
from council_core.domain.debate.opening import brought_by, copied_text
from council_core.domain.debate.state import Debate
from council_core.domain.people import Place
from council_core.ports.log import DebateNotFound
from council_core.services.engine import Engine
from council_core.text import ERASED


async def change_copies(
    engine: Engine, place: Place, message: str, text: str | None, uploads: Sequence[Upload]
) -> None:
    """Gives each copy of a message its new text and files. None, or an aside, is a deletion."""
    text = None if text is None or is_aside(text) else text
    debates = engine.storage.workspace(place.workspace).debates
    latest = await debates.in_thread(place.channel, place.thread) if place.thread else None
    listening = latest.id if latest else None
    for debate_id in await debates.copying(place, message, listening):
        listens = debate_id == listening
        with suppress(DebateNotFound):
            rule = partial(_changes, message, text, uploads, listens)
            await engine.journal.amend(debate_id, rule)


def _changes(
    message: str, text: str | None, uploads: Sequence[Upload], listens: bool, debate: Debate
) -> list[ev.Event]:
    events: list[ev.Event] = []
    copy = text and as_copied(text)
    if (copied := copied_text(debate.opened, message)) is not None:
        held = brought_by(debate, message)
        files, links = files_among(held), links_in(copied)
        removed = [link for link in links if link in held and link not in links_in(text or "")]
        removed += removed_files(files, uploads)
        if copied != (ERASED if copy is None else copy) or removed:
            events.append(ev.MessageChanged(message=message, text=copy, removed=tuple(removed)))
    if listens:
        return events
    # Its thread has moved on to another debate, so an edit cannot be weighed any more.
    for piece in evidence_from(debate, message):
        if piece.text != text or removed_files(files_among(piece.names), uploads):
            events += user_actions.withdraw_evidence(debate, piece.number)
    if (exchange := debate.exchange_from(message)) and exchange.asked.text != text:
        events += user_actions.withdraw_question(debate, exchange.number)
    return events
