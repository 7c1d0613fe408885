import time

import pytest

from council_adapters.documents.originals import FolderOriginals
from council_adapters.documents.reader import DocumentReader
from council_storage.knowledge.store import SqlKnowledge
from tests.standins.embedder import TopicEmbedder
from tests.storage.knowledge.library import Library


@pytest.fixture
def database(storage):
    return storage.database


@pytest.fixture
def embedder():
    return TopicEmbedder()


@pytest.fixture
def originals(tmp_path):
    return tmp_path / "originals"


@pytest.fixture
def another(database, originals):
    """Opens the same library as another process would, with caches of its own."""

    def start(embedder=None, now=time.time):
        return Library(
            SqlKnowledge(database), embedder, FolderOriginals(originals), DocumentReader(), now
        )

    return start


@pytest.fixture
def library(another, embedder):
    return another(embedder)
