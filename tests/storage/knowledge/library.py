"""A `Knowledge` with the arguments that most tests do not care about filled in."""

from sqlalchemy import func, select

from council_core.domain.people import Person, Place, Surface
from council_core.ports.documents import Reading, Section
from council_core.services.knowledge.service import Knowledge
from council_storage.knowledge.tables import documents, passages, row_blocks, vectors

ADA = Person(id="1", name="Ada")
GENERAL = Place(surface=Surface.SLACK, workspace="slack:A", channel="general")
BOARD = GENERAL.model_copy(update={"channel": "board", "private_to": "board"})
LEGAL = GENERAL.model_copy(update={"channel": "legal", "private_to": "legal"})
ELSEWHERE = GENERAL.model_copy(update={"workspace": "slack:B"})


class Library(Knowledge):
    async def add(self, *pages, title="notes.pdf", place=GENERAL, **options):
        sections = [Section(f"page {number}", text) for number, text in enumerate(pages, 1)]
        return await self.learn(place, ADA, Reading(title, sections), **options)

    async def ask(self, query, place=GENERAL, *, debate="now", **options):
        return await self.recall(place, query, debate=debate, **options)

    async def find(self, query, place=GENERAL, **options):
        return [passage.text for passage in (await self.ask(query, place, **options)).passages]


def filler(count, topic="gardening"):
    return [f"Remark number {n} concerns {topic}." for n in range(count)]


async def rows_left(database):
    counts = [
        select(func.count()).select_from(table)
        for table in (documents, passages, row_blocks, vectors)
    ]
    return sum([await database.value(count) for count in counts])
