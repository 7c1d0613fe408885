import asyncio
import time

from council_core.domain.debate.values import PassageKind
from council_core.ports.documents import Unreadable
from council_core.presentation.messages import explain
from council_core.services.knowledge import embeddings
from council_core.services.knowledge.vectors import EMBEDDING_SECONDS
from tests.refusals import refused
from tests.standins.embedder import TopicEmbedder
from tests.storage.knowledge.library import ADA, BOARD, GENERAL, filler, rows_left


class Pause:
    """Holds a `learn` when everything is written and nothing is published."""

    def __init__(self):
        self.reached, self.resume = asyncio.Event(), asyncio.Event()

    async def __call__(self, done, total):
        if done == total:
            self.reached.set()
            await self.resume.wait()

    async def learning(self, library, **options):
        task = asyncio.create_task(
            library.add("The car is red.", original=b"file", progress=self, **options)
        )
        await self.reached.wait()
        return task


async def test_the_same_content_is_kept_once_in_each_scope(library, originals):
    same = await asyncio.gather(*(library.add("Kiwis.", original=b"file") for _ in range(4)))
    again = await library.add("Kiwis.", title="copy.pdf", original=b"file")

    assert set(same) == {again}
    assert await library.find("kiwis") == ["Kiwis."]
    assert len(list(originals.iterdir())) == 1
    assert (await library.add("Kiwis.", place=BOARD)).id != again.id
    assert (await library.add("Kiwis.", debate="d1")).id != again.id


async def test_progress_rises_to_the_number_of_passages(library):
    reports = []

    async def progress(done, total):
        reports.append((done, total))

    await library.add(*filler(20), progress=progress)
    assert reports == [(0, 20), (8, 20), (16, 20), (20, 20)]


async def test_a_document_without_text_is_refused_by_name(library):
    with refused(kind=Unreadable, match=r"blank\.txt"):
        await library.add(" \n", "\0", title="blank.txt")


async def test_text_that_a_database_would_refuse_is_still_learned(library):
    await library.add("Ki\0wis \ud800ripen.", title="a\0b")
    assert await library.find("kiwis") == ["Kiwis \ufffdripen."]


async def test_a_cancelled_learn_leaves_nothing(library, database, originals):
    learning = await Pause().learning(library)
    assert await library.find("car") == await library.documents(GENERAL) == []

    learning.cancel()
    await asyncio.wait([learning])

    assert await rows_left(database) == 0
    assert not list(originals.iterdir())


async def test_what_a_crash_left_is_cleared_after_an_hour(library, another, database, originals):
    learning = await Pause().learning(library)

    await another().embed_missing()
    assert await rows_left(database) > 0
    await another(now=lambda: time.time() + 3601).embed_missing()

    assert await rows_left(database) == 0
    assert not list(originals.iterdir())
    learning.cancel()
    await asyncio.wait([learning])


async def test_evidence_cannot_outlive_a_debate_forgotten_while_it_was_read(library, database):
    pause = Pause()
    learning = await pause.learning(library, debate="d1")
    await library.forget_debate(GENERAL.workspace, "d1")
    pause.resume.set()

    with refused(match="erased while"):
        await learning
    assert await rows_left(database) == 0


async def test_evidence_does_not_wait_for_a_stuck_embedder(library, embedder, monkeypatch):
    monkeypatch.setitem(EMBEDDING_SECONDS, PassageKind.EVIDENCE, 0.01)
    embedder.free.clear()
    evidence = await library.add("The car is red.", debate="now")
    assert await library.find("car", evidence=[evidence.id]) == ["The car is red."]


async def test_an_empty_library_and_fresh_decisions_never_call_the_embedder(library, embedder):
    assert (await library.ask("Which car?")).caveat is None
    assert await library.embed_missing() == 0
    await library.decisions.remember(GENERAL, ADA, "d1", "Which car?", "The red one.")
    recall = await library.ask("Which car?")

    assert (len(recall.passages), recall.caveat) == (1, None)
    assert not embedder.asked.is_set()


async def test_a_decision_gets_its_vector_later(library):
    await library.decisions.remember(GENERAL, ADA, "d1", "Which car?", "The red one.")
    assert await library.find("automobile") == []
    assert [await library.embed_missing(), await library.embed_missing()] == [1, 0]
    assert await library.find("automobile") == ["The red one."]


async def test_an_unavailable_embedder_leaves_keywords_and_says_why(library, embedder):
    embedder.broken = True
    assert (await library.ask("car")).caveat is None
    await library.add("The car is red.")

    recall = await library.ask("car")
    assert len(recall.passages) == 1
    assert explain(recall.caveat).startswith(
        "Sources were searched by keywords only. The embedding"
    )
    assert await library.embed_missing() == 0

    embedder.broken = False
    await library.embed_missing()
    recall = await library.ask("automobile")
    assert (len(recall.passages), recall.caveat) == (1, None)


async def test_choosing_no_embedder_brings_no_caveat(another):
    library = another()
    await library.add("The car is red.")
    assert (await library.ask("car")).caveat is None


async def test_a_cold_embedder_is_not_waited_for_and_warms_up(library, another, monkeypatch):
    await library.add("The car is red.")
    monkeypatch.setattr(embeddings, "WARM_WAIT", 3600)
    cold = TopicEmbedder()
    cold.free.clear()
    restarted = another(cold)

    recall = await restarted.ask("car")
    assert len(recall.passages) == 1
    assert "not ready" in explain(recall.caveat)

    cold.free.set()
    await restarted.embed_missing()
    assert await restarted.find("automobile") == ["The car is red."]


async def test_a_new_model_never_meets_the_old_ones_vectors(library, another):
    await library.add("The car is red.", *filler(20))
    changed = another(TopicEmbedder("wider", size=300))
    await changed.add("Tulips bloom.")

    assert await changed.find("automobile") == []
    assert await changed.embed_missing() == 21
    assert await changed.find("automobile") == ["The car is red."]
    assert "no embeddings yet" in explain((await library.ask("automobile")).caveat)
