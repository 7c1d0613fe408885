"""An embedding model that knows a few topics, and can be held up or broken."""

import asyncio
import math
import re
import zlib

from council_core.ports.documents import EmbeddingUnavailable

TOPICS = (
    {"car", "automobile", "vehicle"},
    {"salary", "wages", "pay"},
    {"outage", "downtime"},
)


class TopicEmbedder:
    def __init__(self, name="topics", *, size=1024, offset=0.0):
        """With an `offset`, even unrelated texts are alike, as they are under E5."""
        self.name = name
        self.floor = None
        self.size = size
        self.offset = offset
        self.texts = []
        self.broken = False
        self.asked = asyncio.Event()
        self.free = asyncio.Event()
        self.free.set()

    async def embed(self, texts):
        self.asked.set()
        await self.free.wait()
        if self.broken:
            raise EmbeddingUnavailable("EMBEDDING_UNAVAILABLE.loading", model=self.name)
        self.texts += texts
        return [self._vector(text) for text in texts]

    def _vector(self, text):
        words = set(re.findall(r"\w+", text.lower()))
        topics = [float(bool(words & topic)) for topic in TOPICS]
        # Text on no topic gets a direction of its own, nearly at right angles to every other.
        own = [
            0.0 if any(topics) else math.sin(zlib.crc32(f"{n} {text}".encode()))
            for n in range(self.size)
        ]
        return _unit([*_unit([*topics, *own]), self.offset])


def _unit(vector):
    length = math.hypot(*vector)
    return [x / length for x in vector]
