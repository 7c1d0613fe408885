"""One suite of replies, through each transport and API, whole and streamed."""

import json

import pytest

from council_core.domain.failures import Cause
from council_core.ports.models import ModelFailed
from tests.adapters.models.asking import ask, failure_of
from tests.standins.models import Failure
from tests.standins.models.dialects import NO_USAGE, count

DIRECT = ["openai/local", "ollama/local"]
THROUGH_LITELLM = ["xai/local", "anthropic/claude-sonnet-5-5", "gemini/gemini-3.8-flash"]
ANSWER = '{"answer": "Wait a week"}'
DRAFT = '{"answer": "Ship on Friday"}'
OVERFLOW = (400, "context_length_exceeded", "the request exceeds the available context size")


@pytest.fixture(params=DIRECT + THROUGH_LITELLM)
def model(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def reply(request, models, model):
    """Asks the model, and checks that a listener hears the same answer."""

    async def complete():
        pieces = []
        completion = await models.complete(ask(model), pieces.append if request.param else None)
        assert not request.param or completion.text in "".join(pieces)
        assert all(piece.encode() for piece in pieces)
        return completion

    return complete


@pytest.fixture
def reply_or_failure(reply, model):
    """litellm cannot read some odd replies. Those may fail, but must never be read wrongly."""

    async def complete():
        try:
            return await reply()
        except ModelFailed:
            assert model in THROUGH_LITELLM
            return None

    return complete


async def test_an_answer_comes_with_the_servers_counts(server, reply):
    completion = await reply()

    [call] = server.calls
    assert (call.purpose, call.member, call.key) == ("turn", "Carol", server.key)
    assert completion.text == call.answer
    assert completion.input_tokens == count(call.prompt)
    assert completion.output_tokens == count(call.answer)
    assert not completion.truncated


async def test_a_draft_in_the_thinking_is_not_the_answer(server, reply):
    server.on().think(DRAFT).say(ANSWER)
    server.on().say(f"Perhaps {DRAFT}. No.</think>{ANSWER}")

    assert [(await reply()).text for _ in range(2)] == [ANSWER, ANSWER]


async def test_an_answer_sent_as_thinking_is_read(server, reply):
    server.on().think(ANSWER).say("")
    assert (await reply()).text == ANSWER


async def test_thinking_that_ran_out_of_room_is_no_answer(server, reply):
    server.on().think(DRAFT).say("", finish="length")

    completion = await reply()

    assert (completion.text, completion.truncated) == ("", True)


async def test_an_answer_that_ran_out_of_room_says_so(server, reply):
    server.on().say('{"reasoning": "Because', finish="length")
    assert (await reply()).truncated


async def test_an_answer_that_filled_its_room_was_cut_off_whatever_the_server_says(server, reply):
    await reply()
    server.on().say('{"reasoning": "Because').count((10, server.calls[0].room))
    assert (await reply()).truncated


async def test_an_emoji_may_be_split_over_two_chunks(server, reply_or_failure, model):
    server.on().say(['{"answer": "Wait \ud83d', '\ude42 \ud83d"}'])

    if completion := await reply_or_failure():
        assert json.loads(completion.text) == {"answer": "Wait 🙂 \ufffd"}
    else:
        assert model.startswith("gemini/")


@pytest.mark.parametrize("model", [*DIRECT, "xai/local"])
@pytest.mark.parametrize(
    "shape",
    [
        lambda text: [{"type": "thinking", "thinking": DRAFT}, {"type": "text", "text": text}],
        lambda text: [text],
        lambda text: {"type": "output_text", "text": text},
    ],
    ids=["parts", "strings", "one part"],
)
async def test_content_may_come_in_other_shapes(server, reply_or_failure, shape):
    server.on().say(ANSWER).reshape(shape)
    completion = await reply_or_failure()
    assert completion is None or completion.text == ANSWER


@pytest.mark.parametrize("usage", [NO_USAGE, "n/a", ("n/a", None), (-9, -9), (10**15, 10**15)])
async def test_odd_usage_is_ignored(server, reply_or_failure, model, usage):
    server.on(always=True).say(ANSWER).count(usage)

    if completion := await reply_or_failure():
        assert completion.text == ANSWER
        for counted in (completion.input_tokens, completion.output_tokens):
            # litellm counts for itself where a stream does not.
            assert counted is None or (model in THROUGH_LITELLM and 0 < counted < 100)
        assert 0 <= (completion.cost or 0) < 0.01


@pytest.mark.parametrize(
    "framing",
    ["{}", "data: {}\n\n", "event: error\ndata: {}", "error: {}\n\ndata: [DONE]\n\n"],
    ids=["unframed", "data", "event", "error line"],
)
async def test_an_error_inside_a_200_is_an_error(server, reply, model, framing):
    server.on(always=True).fail(OVERFLOW, framing=framing)

    failed = await failure_of(reply())

    assert failed.cause is Cause.TOO_LONG or model in THROUGH_LITELLM


@pytest.mark.parametrize("failure", [Failure.RESET, Failure.EARLY_END, Failure.ERROR_EVENT])
async def test_half_an_answer_is_never_taken_for_one(server, reply, failure):
    server.on().fail(failure)
    assert (await failure_of(reply())).cause is Cause.OUTAGE


async def test_a_filtered_answer_is_a_refusal(server, reply):
    server.on().say("I", finish="content_filter")
    assert (await failure_of(reply())).cause is Cause.REFUSED


async def test_a_call_streams_only_for_a_listener_and_thinking_is_activity(server, models, model):
    activity = []
    server.on(always=True).think("Hm.").say("", finish="length")

    await models.complete(ask(model))
    await models.complete(ask(model), on_activity=lambda: activity.append(1))

    assert [call.streamed for call in server.calls] == [False, True]
    assert activity
