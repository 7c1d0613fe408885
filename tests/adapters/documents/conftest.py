import pytest

from council_adapters.documents.reader import DocumentReader


@pytest.fixture
async def reader():
    reader = DocumentReader()
    yield reader
    await reader.aclose()
