from council_core.ports.documents import Reading, Section, Table
from council_core.services.knowledge.embeddings import BATCH
from council_core.services.knowledge.packing import pack
from council_storage.knowledge.tables import vectors
from tests.storage.knowledge.library import ADA, GENERAL, filler, rows_left


async def test_a_large_table_is_found_by_words_hardly_embedded_and_erased_whole(library, database):
    table = Table("", ["n", "note"], [[n, "é\0"] for n in range(6000)])
    sections = [Section("", text) for text in [*filler(30), "Invoice INC-4821"]]
    document = await library.learn(GENERAL, ADA, Reading("big.csv", sections, tables=[table]))
    await library.embed_missing()

    assert len(await database.rows(vectors.select())) == BATCH
    assert "Invoice INC-4821" in await library.find("INC-4821")
    assert await library._store.tables.blocks(document.id, 0) == pack([table])[0].blocks
    await library.forget_document(GENERAL.workspace, document.id)
    assert await rows_left(database) == 0
