"""Earlier debates, as a later one is shown them: the question, the evidence and the decision.

They are read from their own logs each time, so no copy outlives a correction, a withdrawal or an
erasure.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from council_core.debate.prompting.digest import verdict_of
from council_core.debate.prompting.discussion import excerpt
from council_core.debate.prompting.prompts import bullets, prompt
from council_core.debate.prompting.selection import Exhibit
from council_core.debate.prompting.tokens import shortened, tokens_in
from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence import LONG_TEXT, Evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, PassageKind
from council_core.domain.people import Place
from council_core.ports.knowledge import Passage, passage_id
from council_core.ports.log import DebateNotFound
from council_core.services.engine import Engine
from council_core.text import clip, figures, one_line, paragraphs

MOST_DEBATES = 3
MOST_TOKENS = 3000
"""Of one debate's account."""
LONGEST_PIECE = 500
"""Tokens of one piece of its evidence."""
SHORTEST_DISCUSSION = 100
PASSAGES_OF_A_FILE = 3


async def recalled_debates(
    engine: Engine, place: Place, passages: Sequence[Passage]
) -> list[Debate]:
    """Returns the debates whose decisions these passages are, the most relevant first."""
    decisions = (each.debate for each in passages if each.kind is PassageKind.DECISION)
    found = await _load(engine, place, [*dict.fromkeys(filter(None, decisions))][:MOST_DEBATES])
    # The first may be a follow-up itself.
    origin = found[0].recalled.follows if found and found[0].recalled else None
    if origin and all(each.id != origin for each in found):
        found[1:1] = filter(_holds_facts, await _load(engine, place, [origin]))
    return found[:MOST_DEBATES]


async def file_openings(engine: Engine, debate: Debate) -> list[Passage]:
    """Returns the first passages of the files that were an earlier debate's evidence."""
    titles = {
        each.document: prompt("memory.file", title=piece.title_of(each), day=debate.day)
        for piece in reversed(_standing(debate))
        for each in piece.attachments
        if each.document and each.name != LONG_TEXT
    }
    ids = [passage_id(file, at) for at in range(PASSAGES_OF_A_FILE) for file in titles]
    passages = await engine.knowledge.passages(debate.opened.place.workspace, ids)
    return [
        each.model_copy(update={"kind": PassageKind.DECISION, "title": titles[each.document]})
        for each in passages
    ]


def title_of(debate: Debate) -> str:
    return prompt("memory.title", question=clip(one_line(debate.opened.question), 60))


def account_of(debate: Debate, room: int) -> Exhibit:
    """Returns a debate in about `room` tokens. Its oldest evidence is the first to be left out."""
    opened, title = debate.opened, title_of(debate).replace('"', "'")
    exhibit = Exhibit(title, title, PassageKind.DECISION, "")
    room = min(room, MOST_TOKENS) - exhibit.tokens
    question = shortened(opened.question, room // 3)
    asked = prompt(
        "memory.asked", name=clip(opened.starter.name, 60), day=debate.day, question=question
    )
    decided = shortened(_decision(debate), room // 3)
    evidence = _evidence(_standing(debate), room - tokens_in(asked, decided))
    room -= tokens_in(asked, evidence, decided, prompt("memory.discussion", messages=""))
    said = excerpt(opened.discussion, room) if room >= SHORTEST_DISCUSSION else ""
    discussion = said and prompt("memory.discussion", messages=said)
    return replace(exhibit, text=paragraphs(discussion, asked, evidence, decided))


def _evidence(pieces: list[Evidence], room: int) -> str:
    room -= tokens_in(prompt("memory.evidence", pieces=prompt("memory.left_out", count=100)))
    kept: list[str] = []
    for piece in reversed(pieces):
        files = ", ".join(each.name for each in piece.attachments if each.name != LONG_TEXT)
        said = " ".join(filter(None, [one_line(piece.text), files and f"[{files}]"]))
        line = prompt(
            "memory.piece",
            label=piece.label,
            name=clip(piece.author.name, 60),
            day=datetime.fromtimestamp(piece.changed_at, UTC).date(),
            text=shortened(said, LONGEST_PIECE if kept else min(LONGEST_PIECE, room * 2 // 3)),
        )
        room -= tokens_in(f"- {line}\n")
        if room < 0:
            kept.append(prompt("memory.left_out", count=len(pieces) - len(kept)))
            break
        kept.append(line)
    return prompt("memory.evidence", pieces=bullets(*reversed(kept))) if kept else ""


def _decision(debate: Debate) -> str:
    if (brief := debate.brief) is None:
        return ""
    decided = prompt("memory.decided", verdict=verdict_of(debate, brief))
    written = max(each.at for each in debate.entries if isinstance(each.event, ev.BriefWritten))
    if any(debate.evidence[number].changed_at > written for number in brief.evidence):
        return paragraphs(decided, prompt("memory.outdated"))
    return paragraphs(decided, reasons_in(brief))


def reasons_in(brief: Brief) -> str:
    """Returns what is remembered of a brief, besides its verdict."""
    return paragraphs(
        brief.summary_with_terms,
        bullets(*(f"Next step: {step}" for step in brief.next_steps)),
        bullets(*(f"Would change the answer: {each}" for each in brief.would_change)),
    )


def _standing(debate: Debate) -> list[Evidence]:
    return [piece for piece in debate.evidence.values() if not piece.withdrawn]


def _holds_facts(debate: Debate) -> bool:
    return debate.opened.remembers and bool(_standing(debate) or figures(debate.opened.question))


async def _load(engine: Engine, place: Place, ids: Sequence[str]) -> list[Debate]:
    """Returns those that the place may draw on now. An audience can narrow after a recall."""
    found = []
    for debate_id in ids:
        with suppress(DebateNotFound):
            found.append(await engine.journal.load(debate_id))
    return [each for each in found if each.opened.place.private_to in place.memories]
