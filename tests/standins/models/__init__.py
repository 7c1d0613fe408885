"""A scripted model server on loopback, in OpenAI's, Anthropic's, Google's and Ollama's APIs.

async with ModelStandin() as server:
    server.on(purpose="ballot", always=True).answer(confidence=0.9)
    server.on(member="Bob").fail(Failure.RATE_LIMIT, retry_after=1)
    held = server.on(purpose="turn", member="Carol").hold()
    ...  # start something that is configured with server.env()
    call = await held.reached()
    ...  # make it leave
    await call.closed.wait()
    assert call.cancelled

At `server.url_of("groq")` and the like, it also keeps that provider's own rules.
"""

from tests.standins.models.answers import default_answer, instance_of
from tests.standins.models.calls import Call
from tests.standins.models.script import Failure, Rule
from tests.standins.models.server import ModelStandin

__all__ = ["Call", "Failure", "ModelStandin", "Rule", "default_answer", "instance_of"]
