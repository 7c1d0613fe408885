import asyncio
import os
import socket

import pytest

from council_adapters import limiter
from council_adapters.limiter import MinuteLimiter
from council_core.errors import CouncilError
from council_core.presentation.messages import explain

pytest.importorskip("coredis", reason="needs the redis extra")

REDIS = os.environ.get("COUNCIL_TEST_REDIS_BIN")


async def admitted(limiters):
    return [await each.hit("ann") is None for each in limiters]


@pytest.mark.skipif(not REDIS, reason="needs Redis: set COUNCIL_TEST_REDIS_BIN")
async def test_processes_share_one_count_in_redis(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ("--bind", "127.0.0.1", "--port", str(port), "--save", "")
    redis = await asyncio.create_subprocess_exec(
        REDIS, *options, cwd=tmp_path, stdout=asyncio.subprocess.PIPE
    )
    try:
        await redis.stdout.readuntil(b"Ready to accept connections")
        pair = [MinuteLimiter(3, f"redis://127.0.0.1:{port}") for _ in range(2)]

        assert await admitted(pair * 2) == [True, True, True, False]
    finally:
        redis.kill()
        await redis.wait()


@pytest.mark.parametrize("listens", [False, True], ids=["refuses", "never answers"])
async def test_without_redis_a_process_counts_by_itself(listens, monkeypatch, caplog):
    monkeypatch.setattr(limiter, "REDIS_TIMEOUT", 0.1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        alone = MinuteLimiter(2, f"redis://127.0.0.1:{silent.getsockname()[1]}")

        assert await admitted([alone] * 3) == [True, True, False]
    assert caplog.text.count("Redis cannot be used") == 1


@pytest.mark.parametrize("url", ["localhost:6379", "redis://:hunter2@127.0.0.1:port"])
def test_a_bad_address_is_refused_at_once_without_being_quoted(url):
    with pytest.raises(CouncilError) as refused:
        MinuteLimiter(60, url)

    assert explain(refused.value) == "Write COUNCIL_REDIS_URL like redis://HOST:PORT."
