"""Follows a debate's public events. The reader pulls, so a slow one slows only itself."""

from collections.abc import AsyncGenerator, Iterator

from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.ports.log import DebateNotFound
from council_core.presentation.wire.events import AgentThinking, CouncilDrafting, Piece, Stored
from council_core.presentation.wire.projection import Projection, answer_text
from council_core.services.debates import Debates
from council_core.services.signals import SYNTHESIZER


async def follow(
    debates: Debates, debate_id: str, after: int = 0, *, fresh: bool = False, linger: bool = False
) -> AsyncGenerator[Stored | Piece, None]:
    """Replay what is past `after`, then follow until the debate has ended.

    `fresh` is for whoever has just opened it: even words that were finished before they began to
    read are streamed. With `linger` it goes on past the end, in case of a reopening.

    Raises:
        DebateNotFound: There is no such debate, it has been erased, or its audience has narrowed.
    """
    with debates.watch(debate_id, drafts=True, follows=True) as watch:
        entries = await debates.entries(debate_id)
        projection, pieces = Projection(debate_id, entries[0]), _Pieces()
        debate, done, live_after = projection.debate, 0, 0 if fresh else len(entries)
        while True:
            for entry in entries[done:]:
                if entry.seq > live_after:
                    for piece in pieces.before(debate, entry.event):
                        yield piece
                for event in projection.events(entry):
                    if event.seq > after:
                        after = event.seq
                        yield event
            done = len(entries)
            if not (debate.running or linger):
                return
            for piece in pieces.of_drafts(debate, debates):
                yield piece
            await watch.changed()
            if watch.head.seq > done or watch.erased:
                entries = await debates.entries(debate_id)
            news = {type(entry.event) for entry in entries[done:]}
            if ev.AudienceNarrowed in news:
                raise DebateNotFound  # The reader connects again, if it still may.
            if ev.WordsErased in news:
                # The state so far was built from words that are gone.
                projection, live_after = Projection(debate_id, entries[0]), done
                debate, done = projection.debate, 0


class _Pieces:
    """Turns drafts, which are whole texts, into the pieces that this reader has not had."""

    def __init__(self) -> None:
        self._sent: dict[str, str] = {}

    def of_drafts(self, debate: Debate, debates: Debates) -> Iterator[Piece]:
        if not debate.running or debate.latest_attempt is None or debate.restarting:
            return
        if debate.replies.silent_until:
            return
        poll, current = debate.sitting.poll, debate.latest_round
        for who, draft in debates.drafts(debate).items():
            if who == SYNTHESIZER and poll and poll.tally:
                text = answer_text(debate, poll.tally, draft.text)
                yield from self._piece(debate, who, text)
            elif who in current.thinking and not poll:
                yield from self._piece(debate, who, draft.text)

    def before(self, debate: Debate, event: ev.Event) -> Iterator[Piece]:
        """Yields the rest of a text that this event finishes, so that the pieces add up to it."""
        match event:
            case ev.TurnTaken(turn=turn):
                yield from self._piece(debate, turn.member, turn.reasoning)
            case ev.BriefWritten(brief=brief):
                text = answer_text(debate, brief.tally, brief.summary_with_terms)
                yield from self._piece(debate, SYNTHESIZER, text)
            case ev.RoundOpened() | ev.BallotOpened():
                self._sent.clear()

    def _piece(self, debate: Debate, speaker: str, text: str) -> Iterator[Piece]:
        sent = self._sent.get(speaker)
        if text == sent:
            return
        self._sent[speaker] = text
        # A first piece, or a call that began again, replaces whatever the reader holds.
        grows = sent is not None and text.startswith(sent)
        piece = text.removeprefix(sent or "") if grows else text
        if speaker == SYNTHESIZER:
            yield CouncilDrafting(debate_id=debate.id, from_start=not grows, text=piece)
        else:
            yield AgentThinking(
                debate_id=debate.id,
                from_start=not grows,
                agent_id=speaker,
                round=debate.latest_round.number,
                reasoning=piece,
            )
