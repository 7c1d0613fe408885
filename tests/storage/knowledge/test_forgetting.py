import random
from array import array

import pytest

from council_core.ports.documents import Reading
from council_core.ports.models import Image
from council_storage.knowledge import vector_cache
from council_storage.knowledge.store import SqlKnowledge
from tests.storage.knowledge.library import ADA, ELSEWHERE, GENERAL, filler, rows_left

PICTURE = Reading("chart.png", image=Image("image/png", b"pixels"))


@pytest.fixture
def on_disk(database, originals):
    if database.dialect != "sqlite":
        pytest.skip("PostgreSQL's files are its own to clear")

    def read():
        files = [*database.path.parent.glob(f"{database.path.name}*"), *originals.glob("*")]
        return b"".join(file.read_bytes() for file in files if not file.name.endswith("-shm"))

    return read


async def test_a_forgotten_document_is_gone_for_every_process(
    library, another, embedder, database, originals
):
    document = await library.add("The car is red.", original=b"file")
    other = another(embedder)
    assert await other.find("automobile") == ["The car is red."]

    await library.forget_document(GENERAL.workspace, document.id)

    assert await other.find("automobile car") == []
    assert await other.passages(GENERAL.workspace, document.passage_ids(1)) == []
    assert await rows_left(database) == 0
    assert not list(originals.iterdir())
    assert (await library.add("The car is red.")).id != document.id


async def test_a_forgotten_debate_takes_its_evidence_images_and_decision_only(library):
    await library.add("Kiwis are a fruit.")
    await library.decisions.remember(GENERAL, ADA, "d2", "Kiwis?", "Sell kiwis.")
    evidence = await library.add("Kiwis rot.", debate="d1")
    key = await library.keep_image(GENERAL, ADA, PICTURE, debate="d1")
    await library.decisions.remember(GENERAL, ADA, "d1", "Kiwis?", "Buy kiwis.")
    assert await library.image(key) == b"pixels"

    await library.forget_debate(GENERAL.workspace, "d1")

    assert await library.image(key) is None
    assert await library.passages(GENERAL.workspace, evidence.passage_ids(1)) == []
    assert set(await library.find("kiwis", follows="d1")) == {"Kiwis are a fruit.", "Sell kiwis."}


async def test_another_workspace_cannot_forget_ours(library):
    document = await library.add("Kiwis are a fruit.")
    await library.decisions.remember(GENERAL, ADA, "d1", "Kiwis?", "Buy kiwis.")

    await library.forget_document(ELSEWHERE.workspace, document.id)
    await library.forget_debate(ELSEWHERE.workspace, "d1")

    assert len(await library.find("kiwis")) == 2


async def test_a_forget_that_was_cut_short_is_finished_later(library, database, originals):
    document = await library.add("Kiwis.", original=b"file")
    await SqlKnowledge(database).retire_document(GENERAL.workspace, document.id)
    assert await library.find("kiwis") == []

    await library.embed_missing()

    assert await rows_left(database) == 0
    assert not list(originals.iterdir())


async def test_no_byte_of_a_forgotten_document_stays_on_disk(library, embedder, on_disk):
    await library.add(*filler(40))
    document = await library.add("Zqxjkvwp.", title="Yqjxzkvw", original=b"Wkvjxqzy")
    vector = array("f", (await embedder.embed(embedder.texts[-1:]))[0]).tobytes()
    await library.add(*filler(40, "cooking"))
    traces = [b"qxjkvwp", b"qjxzkvw", b"Wkvjxqzy", vector[40:72]]
    assert all(trace in on_disk() for trace in traces)

    await library.forget_document(GENERAL.workspace, document.id)

    assert [trace for trace in traces if trace in on_disk()] == []
    assert len(await library.find("cooking")) == 12


async def test_no_term_stays_in_an_index_of_many_segments(another, on_disk):
    library, chance = another(), random.Random(1)

    def words(count):
        return ["".join(chance.choices("bcfhjkmpqvwxz", k=14)) for _ in range(count)]

    held = {}
    for _ in range(8):
        pages = [words(50) for _ in range(70)]
        held[(await library.add(*map(" ".join, pages))).id] = [page[0] for page in pages]
    for document in list(held)[::3]:
        await library.forget_document(GENERAL.workspace, document)
        stored = on_disk()
        # The index keeps only the part of a term that differs from the one before it.
        assert [word for word in held.pop(document) if word[5:].encode() in stored] == []
    for kept in held.values():
        assert len(await library.find(kept[-1])) == 1


async def test_no_byte_of_either_brief_of_a_forgotten_debate_stays(library, on_disk):
    await library.decisions.remember(GENERAL, ADA, "d1", "Which?", "Zqxjkvwp.")
    await library.decisions.remember(GENERAL, ADA, "d1", "Which?", "Yqjxzkvw.")
    assert b"qxjkvwp" in on_disk()

    await library.forget_debate(GENERAL.workspace, "d1")

    assert [trace for trace in (b"qxjkvwp", b"qjxzkvw") if trace in on_disk()] == []


@pytest.mark.parametrize("room", [1, 10**9])
async def test_a_cache_follows_what_another_process_changes(
    library, another, embedder, monkeypatch, room
):
    monkeypatch.setattr(vector_cache, "_BLOCK", 2)
    monkeypatch.setattr(vector_cache, "MAX_BYTES", room)
    other, chance, held = another(embedder), random.Random(2), {}
    for step in range(16):
        if len(held) > 2 and chance.random() < 0.6:
            await library.forget_document(GENERAL.workspace, held.pop(chance.choice(list(held))).id)
        else:
            held[f"Car {step}."] = await library.add(f"Car {step}.", *filler(step % 3))
        assert set(await other.find("automobile")) == set(held)
