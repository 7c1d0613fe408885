"""What only a fresh process can show."""

import json
import subprocess
import sys
from pathlib import Path

UNUSED = """
import asyncio, sys
from council_adapters.models.client import LiteLLMModels
from tests.adapters.models.asking import ask
from tests.standins.models import ModelStandin

keyed = LiteLLMModels(None, None, None, {"OPENAI_API_KEY": "key"})
assert keyed.profile(keyed.default_for("gpt", 0)).input_price
unset = LiteLLMModels(None, None, None, {})
asyncio.run(unset.ready())
asyncio.run(unset.aclose())
async def use_a_local_model():
    async with ModelStandin() as server:
        local = LiteLLMModels("openai/local", server.url, None, {})
        await local.complete(ask("openai/local"))
        await local.aclose()

asyncio.run(use_a_local_model())
print("litellm" in sys.modules)
"""

WATCHED = """
import asyncio, json, logging, sys
from council_adapters.models.client import LiteLLMModels
from council_adapters.models.routing import PROVIDERS
from tests.adapters.models.asking import ask
from tests.standins.models import ModelStandin

hosts = set()

def watch(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        host = args[1][0] if event == "socket.connect" else args[0]
        hosts.add(host)
        if host != "127.0.0.1":
            raise OSError("This test stays on loopback.")

async def main():
    every_key = {provider.keys[0]: "key" for provider in PROVIDERS.values()}
    await LiteLLMModels(None, None, None, every_key).ready()
    async with ModelStandin() as server:
        for model in ("openai/local", "anthropic/claude-opus-5-5", PROVIDERS["deepinfra"].default):
            models = LiteLLMModels(model, server.url, server.key, {})
            await models.complete(ask(model))
            await models.complete(ask(model), lambda text: None)
            await models.aclose()

logging.basicConfig(level=logging.INFO)
sys.addaudithook(watch)
asyncio.run(main())
print(json.dumps(sorted(hosts)))
"""


def run(script):
    root = Path(__file__).parents[3]
    return subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)


def test_litellm_is_not_imported_until_a_model_needs_it():
    result = run(UNUSED)
    assert (result.stdout, result.stderr) == ("False\n", "")


def test_litellm_prints_nothing_and_calls_nobody_else():
    result = run(WATCHED)
    assert result.stderr == ""
    assert json.loads(result.stdout) == ["127.0.0.1"]
