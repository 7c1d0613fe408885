"""Search by words, in other languages than English."""

import pytest

from council_core.services.knowledge.embeddings import BATCH
from council_storage.knowledge.terms import terms
from tests.standins.embedder import TopicEmbedder
from tests.storage.knowledge.library import filler

PASSAGES = {
    "Los proveedores renovaron el contrato en marzo.": ["renovar", "proveedor"],
    "Nous avons embauché des commerciaux pour la région.": ["embaucher", "commercial"],
    "Die Verträge mit den Lieferanten laufen aus.": ["Vertrag", "Lieferant", "vertrage"],
    "Os clientes cancelaram as assinaturas em abril.": ["cancelar", "cancelou"],
    "Мы обсуждали зарплаты с бухгалтером.": ["зарплата"],
    "The warehouses are shipping late.": ["warehouse shipped", "LA warehouse"],
    "我们计划在三月迁移数据库。": ["数据库", "我们是否应该迁移数据库？", "库"],
    "来月、大阪の倉庫を閉鎖します。": ["倉庫", "倉庫を閉鎖すべきですか"],
    "임대 계약을 연장하려면 돈이 필요합니다.": ["계약은", "돈", "계약을 연장해야 할까요?"],
}


async def test_words_are_found_in_their_other_forms(another):
    library = another()
    await library.add(*PASSAGES, *filler(5))
    for passage, queries in PASSAGES.items():
        for query in queries:
            assert (await library.find(query))[:1] == [passage], query


async def test_small_words_find_nothing(another):
    library = another()
    await library.add(*PASSAGES)
    for query in ("¿Y el precio en los hoteles?", "Die mit den Hunden", "します", "我们是否"):
        assert await library.find(query) == [], query


async def test_what_was_indexed_with_english_stems_alone_is_still_found(another, monkeypatch):
    library, old = another(), "Los proveedores renovaron el contrato en marzo."
    with monkeypatch.context() as released:
        released.setattr("council_storage.knowledge.terms.passage_terms", terms)
        await library.add(old)
    await library.add(new := "Hay que renovar los contratos del almacén.")

    assert set(await library.find("¿Renovaron los contratos?")) == {old, new}


@pytest.mark.parametrize(("floor", "found"), [(None, 1), (0.99, 0)])
async def test_a_models_own_floor_outranks_the_estimate(library, embedder, floor, found):
    embedder.floor = floor
    await library.add("The car is red.")
    await library.embed_missing()

    assert len(await library.find("An automobile, or wages?")) == found


async def test_embedding_again_goes_on_where_it_stopped(library, another, monkeypatch):
    await library.add("The car is red.", *filler(20))
    failing = TopicEmbedder("new")
    embed = failing.embed

    async def once(texts):
        monkeypatch.setattr(failing, "embed", stop)
        return await embed(texts)

    async def stop(texts):
        raise InterruptedError

    monkeypatch.setattr(failing, "embed", once)
    with pytest.raises(InterruptedError):
        await another(failing).embed_missing()

    restarted = another(TopicEmbedder("new"))
    assert "Remark number 7 concerns gardening." in await restarted.find("remark 7")
    assert await restarted.embed_missing() == 21 - BATCH
