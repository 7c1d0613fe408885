"""When a call is due, on a clock that only the test moves."""

import asyncio
import time
from contextlib import ExitStack, suppress

import pytest

from council_core.ports.clock import Clock
from council_core.services.model_calls import deadline as deadlines
from council_core.services.model_calls.deadline import MANY_CALLS, Deadline, ServerQueue

TIMEOUT = 90
SHORT, LONG = 500, 2250


class Server(Clock):
    def __init__(self, stack):
        self.time = 0
        self._queue = ServerQueue()
        self._stack = stack

    def monotonic(self):
        return self.time

    def deadline(self):
        return Deadline("local", TIMEOUT, self._queue, self)

    def send(self, tokens=SHORT):
        deadline = self.deadline()
        self._stack.enter_context(deadline.attempt(tokens))
        return deadline


@pytest.fixture
def server():
    with ExitStack() as stack:
        yield Server(stack)


def test_a_queued_call_lives_on_what_is_written_to_those_ahead(server):
    queued = server.send()
    server.time = 1
    with (first := server.deadline()).attempt(SHORT):
        server.time = 80
        first.heard()
        assert queued.seconds_left() == TIMEOUT
        server.time = 100

    assert queued.seconds_left() == TIMEOUT


def test_a_call_that_began_is_late_on_its_own_silence(server):
    stalled, lively = server.send(), server.send()
    stalled.heard()
    server.time = TIMEOUT
    lively.heard()

    assert stalled.seconds_left() == 0


def test_a_lost_call_does_not_live_on_much_later_ones(server):
    lost, sibling = server.send(), server.send()
    server.time = 80
    sibling.heard()
    server.time = 160
    server.send().heard()

    assert lost.seconds_left() == 10


def test_a_long_prompt_is_given_time_to_be_read_and_so_are_the_calls_behind_it(server):
    long, behind = server.send(LONG), server.send()
    assert long.seconds_left() == behind.seconds_left() == 3 * TIMEOUT

    long.heard()
    assert long.seconds_left() == TIMEOUT


def test_a_hosted_provider_gets_no_time_for_reading(server):
    with (hosted := Deadline("hosted", TIMEOUT, None, server)).attempt(LONG):
        assert hosted.seconds_left() == TIMEOUT


def test_a_server_may_go_on_reading_a_prompt_that_we_cancelled(server):
    with suppress(asyncio.CancelledError), server.deadline().attempt(LONG):
        raise asyncio.CancelledError

    assert server.send().seconds_left() == 4 * TIMEOUT


def test_errors_and_new_calls_buy_no_time(server):
    retried = server.deadline()
    with suppress(OSError), retried.attempt(SHORT):
        server.time = 60
        raise OSError
    server.send()

    with retried.attempt(SHORT):
        assert retried.seconds_left() == 30


def test_a_repair_joins_the_back_of_the_queue(server):
    with (repaired := server.deadline()).attempt(SHORT):
        repaired.heard()
        server.time = 200
        ahead = server.send()

    with repaired.attempt(SHORT):
        server.time = 280
        ahead.heard()
        assert repaired.seconds_left() == TIMEOUT


def test_an_endless_stream_and_an_endless_queue_end(server):
    endless, queued = server.send(), server.send()
    endless.heard()
    for server.time, call in [(20 * TIMEOUT, endless), (40 * TIMEOUT, queued)]:
        endless.heard()
        assert call.seconds_left() == 0


@pytest.mark.parametrize(("seconds", "timeouts"), [(1, 1), (10, 2), (80, 3)])
def test_a_server_that_has_read_quickly_gets_less_time_for_a_long_prompt(server, seconds, timeouts):
    with (timed := server.deadline()).attempt(SHORT):
        server.time = seconds
        timed.heard()

    assert server.send(LONG).seconds_left() == pytest.approx(timeouts * TIMEOUT)


def test_only_a_server_that_is_quick_under_many_calls_is_spared_streams(server):
    def answer_in(seconds):
        with server.deadline().attempt(SHORT):
            server.time += seconds

    answer_in(2)
    assert server.deadline().needs_stream
    for _ in range(MANY_CALLS):
        server.send()
    assert not server.deadline().needs_stream
    answer_in(TIMEOUT / 2)
    assert server.deadline().needs_stream


@pytest.mark.parametrize("behind", [False, True])
async def test_a_process_that_is_behind_does_not_blame_the_server(server, monkeypatch, behind):
    monkeypatch.setattr(deadlines, "OVERTAKE_AFTER", 0)
    monkeypatch.setattr(deadlines, "PUNCTUAL_TICKS", 2)
    server.send().heard()
    unread, urgent, overtaken = server.deadline(), server.deadline(), True

    with suppress(deadlines.Overtaken):
        async with unread.enforced(), urgent.enforced(urgent=True):
            with unread.attempt(SHORT), urgent.attempt(SHORT):
                for _ in range(8 if behind else 2000):
                    time.sleep(2 * deadlines.TICK * behind)  # noqa: ASYNC251
                    await asyncio.sleep(0 if behind else 0.01)
        overtaken = False

    assert overtaken != behind
