"""The real multilingual model. It is a large download, so set COUNCIL_TEST_MULTILINGUAL=1."""

import os
import time
from contextlib import aclosing

import pytest
from platformdirs import user_cache_path

from council_adapters.documents.originals import FolderOriginals
from council_adapters.documents.reader import DocumentReader
from council_adapters.embeddings.local import ENGLISH, MULTILINGUAL, LocalEmbedder
from tests.storage.knowledge.library import Library

pytestmark = pytest.mark.skipif(
    not os.environ.get("COUNCIL_TEST_MULTILINGUAL"), reason="COUNCIL_TEST_MULTILINGUAL is not set"
)

CHURN = "订阅用户的流失率升到了百分之七。"
QUESTION = "¿Cuántos suscriptores perdemos?"


async def test_what_the_english_model_stored_is_found_across_languages(storage, tmp_path):
    def library(embedder):
        originals = FolderOriginals(tmp_path)
        return Library(storage.knowledge, embedder, originals, DocumentReader(), time.time)

    def started(model):
        return aclosing(LocalEmbedder(user_cache_path("council-tests"), model, patience=300))

    async with started(ENGLISH) as english:
        await library(english).add("办公室的墙是绿色的。", CHURN, "Mañana lloverá.")
        assert await library(english).embed_missing() == 0

    async with started(MULTILINGUAL) as multilingual:
        changed = library(multilingual)
        assert await changed.find(QUESTION) == []
        assert [await changed.embed_missing(), await changed.embed_missing()] == [3, 0]
        assert await changed.find(QUESTION) == [CHURN]
        assert await changed.find("Wie stimmt man eine Gitarre?") == []
