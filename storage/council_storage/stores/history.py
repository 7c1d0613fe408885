"""The index of all that history finds a debate by. It is kept after the log's write, not in it."""

import asyncio
import re
from itertools import islice

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    bindparam,
    delete,
    insert,
    select,
    update,
)

from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import Status
from council_core.language import ENGLISH
from council_core.text import HANGUL
from council_storage import prefix_index
from council_storage.database import Database
from council_storage.knowledge.stems import LANGUAGES, stems
from council_storage.knowledge.terms import without_accents
from council_storage.tables import TO_INDEX, debates, history_terms, summaries

SHORTEST_START = 3
SHORTEST_STEM = 4
MOST_WORDS = 3000
"""Different words of one debate that are indexed."""

_HYPHEN = re.compile(r"(?<=\w)[-\u2010-\u2013](?=\w)")
_KOREAN = re.compile(f"[{HANGUL}]")
_KOREAN_PARTICLE = re.compile(r"(?<=\w\w)(?:에서|으로|[은는이가을를의에로와과도])$")
_d = debates.c


def _stale(condition: ColumnElement[bool]) -> Executable:
    """A join would let the planner start from `debates`, and read all that a workspace has."""
    debate = select(_d.id).where(_d.number == summaries.c.debate, condition).scalar_subquery()
    waiting = select(debate.label("id")).select_from(summaries).where(TO_INDEX, debate.is_not(None))
    return waiting.order_by(summaries.c.debate.desc()).limit(bindparam("limit"))


_STALE_HERE = _stale(_d.workspace == bindparam("workspace"))
_STALE_AND_ENDED = _stale(_d.status != Status.RUNNING.value)
_HOLD = (
    select(_d.number)
    .where(_d.id == bindparam("debate"), _d.seq == bindparam("seen"))
    .with_for_update()
)
_CLEAR = delete(history_terms).where(history_terms.c.debate == bindparam("number"))
_MARK = update(summaries).where(summaries.c.debate == bindparam("number"))


def spellings(text: str) -> list[set[str]]:
    """Returns a text's words without their accents: parted at hyphens, and joined across them."""
    bare = without_accents(text)
    return [prefix_index.words_in(each) for each in dict.fromkeys([bare, _HYPHEN.sub("", bare)])]


def stemmed(text: str, language: str) -> set[str]:
    """Returns a text's words without their endings in a language, or else in English."""
    words = list(prefix_index.words_in(text))
    code = language.partition("-")[0]
    cut = stems(words, code if code in LANGUAGES else ENGLISH)
    starts = set()
    for word, stem in zip(map(without_accents, words), map(without_accents, cut), strict=True):
        start = stem.removesuffix("i")  # The stem of "policy" is "polici".
        is_usable = len(start) >= SHORTEST_STEM and word.startswith(start)
        starts.add(_KOREAN_PARTICLE.sub("", start if is_usable else word))
    return starts


class SqlHistoryIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def stale(self, workspace: str | None, limit: int) -> list[str]:
        query = _STALE_AND_ENDED if workspace is None else _STALE_HERE
        rows = await self._database.rows(query, workspace=workspace, limit=limit)
        return [row.id for row in rows]

    async def index(self, debate: Debate, texts: list[str]) -> None:
        place = debate.opened.place
        audience = prefix_index.audience(place.private_to)
        terms = await asyncio.to_thread(_terms, place.workspace, audience, texts)

        def work(connection: Connection) -> None:
            if number := connection.scalar(_HOLD, {"debate": debate.id, "seen": debate.seq}):
                connection.execute(_CLEAR, {"number": number})
                if terms:
                    rows = [{"term": term, "debate": number} for term in terms]
                    connection.execute(insert(history_terms), rows)
                connection.execute(_MARK, {"number": number, "indexed": debate.seq})

        await self._database.write(work)


def _shortest_start(word: str) -> int:
    """Most Korean words have two syllables before their endings."""
    return 2 if _KOREAN.match(word) else SHORTEST_START


def _terms(workspace: str, audience: str, texts: list[str]) -> list[int]:
    words = dict.fromkeys(w for text in texts for each in spellings(text) for w in sorted(each))
    starts = {
        word[:length]
        for word in islice(words, MOST_WORDS)
        for length in range(min(_shortest_start(word), len(word)), len(word) + 1)
    }
    return sorted({prefix_index.term(workspace, audience, start) for start in starts})
