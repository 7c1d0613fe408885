import asyncio
import json
from dataclasses import replace

import pytest

from council_adapters.models import prompt_cache
from council_core.ports.models import Message
from tests.adapters.models.asking import ask
from tests.standins.models.cache import bill

FILE = "The load test failed. " * 1000


@pytest.fixture(params=["openai/gpt-6.2-sol", "anthropic/claude-sonnet-5-5"])
def model(request):
    return request.param


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(prompt_cache, "LONGEST_WAIT", 60)


def turn(model, member, prefix=FILE, *, marked=True):
    messages = [
        Message("system", "You sit on a council."),
        Message("user", prefix, ends_shared_prefix=marked),
        Message("user", f"Your name is {member}.\n"),
    ]
    return replace(ask(model), messages=messages)


def start(models, *requests):
    return [asyncio.create_task(models.complete(request)) for request in requests]


async def test_a_round_writes_its_prefix_once_and_is_charged_for_that(server, models, model):
    server.first_token_delay = 0.05

    completions = await asyncio.gather(*start(models, *(turn(model, name) for name in "ABCD")))

    first, *others = server.calls
    assert (first.cache_read, first.cache_written > 5000, first.streamed) == (0, True, True)
    assert {(c.cache_read, c.cache_written, c.streamed) for c in others} == {
        (first.cache_written, 0, False)
    }
    assert sum(c.cost for c in completions) == pytest.approx(sum(map(bill, server.calls)))


async def test_siblings_wait_only_until_the_first_answer_begins(server, models, model):
    held = server.on(member="A").hold()
    first, second = start(models, turn(model, "A"), turn(model, "B"))

    await second
    assert not first.done()
    held.release()
    await first


async def test_a_call_with_no_mark_writes_nothing(server, models, model):
    await models.complete(turn(model, "A", marked=False))
    assert server.calls[0].cache_written == 0


async def test_unlike_and_small_prompts_never_wait(server, models, model):
    held = server.on(always=True).hold(before_headers=True)
    other_schema = replace(turn(model, "B"), schema=ask(model).schema | {"title": "ballot"})
    small = [turn(model, name, FILE[:6000]) for name in "CD"]

    calls = start(models, turn(model, "A"), other_schema, turn(model, "E", f"{FILE}."), *small)

    await server.until(lambda: server.open == 5)
    held.release()
    await asyncio.gather(*calls)


async def test_a_cancelled_writer_hands_over_to_a_sibling(server, models, model):
    held = server.on(member="A").hold(before_headers=True)
    first, waiting, *others = start(models, *(turn(model, name) for name in "ABCD"))
    await held.reached()

    waiting.cancel()
    first.cancel()
    await asyncio.gather(*others)

    assert [(c.member, bool(c.cache_read)) for c in server.calls[1:]] == [("C", False), ("D", True)]


async def test_a_hung_writer_holds_nobody_for_long(server, models, model, monkeypatch):
    monkeypatch.setattr(prompt_cache, "LONGEST_WAIT", 0.05)
    held = server.on(member="A").hold(before_headers=True)
    first, second = start(models, turn(model, "A"), turn(model, "B"))

    assert (await second).text
    held.release()
    await first


async def test_a_proxy_that_refuses_cache_marks_keeps_its_schema(server, models, model):
    server.on().fail((400, "", "Unknown parameter: prompt_cache_options or cache_control"))

    await models.complete(turn(model, "A"))

    assert "cache" not in json.dumps(server.calls[1].body)
    assert "JSON Schema" not in server.calls[1].prompt


@pytest.mark.parametrize("model", ["openai/local", "gemini/gemini-3.8-flash", "openai/gpt-4.1"])
async def test_other_models_get_no_marks(server, models, model):
    await models.complete(turn(model, "A"))
    assert "cache" not in json.dumps(server.calls[0].body)
