"""deploy/nginx.conf in a real nginx, in front of a real `council serve`."""

import asyncio
import json
import os
import re
import shutil
from contextlib import ExitStack
from pathlib import Path

import aiohttp
import pytest

from council_bot.cli.serve import READY
from council_core.ports.documents import MAX_FILE_BYTES
from tests.adapters.runners.cluster import Council, Process, free_port, wait_until

NGINX = os.environ.get("COUNCIL_TEST_NGINX_BIN") or shutil.which("nginx")
SITE = Path(__file__).parents[3] / "deploy" / "nginx.conf"
SPOOLS = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")

pytestmark = pytest.mark.skipif(
    not NGINX, reason="needs nginx: put it on the PATH, or set COUNCIL_TEST_NGINX_BIN"
)


def configuration(folder, port, gateway_port):
    """The shipped file, with only its addresses and its log's path changed."""
    site = SITE.read_text()
    for shipped, ours in {
        r"zone council.*\n.*\n.*resolve;": f"server 127.0.0.1:{gateway_port};",
        "listen 8080": f"listen 127.0.0.1:{port}",
        "/var/log/nginx": str(folder),
    }.items():
        site, count = re.subn(shipped, ours, site)
        assert count == 1
    spools = "".join(f"{name}_temp_path {folder}/{name};" for name in SPOOLS)
    user = "user root;" if os.geteuid() == 0 else ""  # Its default group is not on every system.
    main = f"{user} daemon off; master_process off; pid {folder}/pid; events {{}}"
    return f"{main} http {{ access_log off; {spools}\n{site} }}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, port, gateway_port = tmp_path_factory.mktemp("nginx"), free_port(), free_port()
    settings = {
        "COUNCIL_DATA_DIR": folder,
        "COUNCIL_EMBEDDING_MODEL": "none",
        "COUNCIL_HTTP_PORT": gateway_port,
        "COUNCIL_PACE": 60,
    }
    (conf := folder / "nginx.conf").write_text(configuration(folder, port, gateway_port))
    with ExitStack() as stack:
        gateway = Council(folder, "gateway", settings, "serve").start()
        stack.callback(gateway.kill)
        nginx = Process(folder / "nginx.log", NGINX, "-e", "stderr", "-c", conf).start()
        stack.callback(nginx.kill)
        wait_until((folder / "pid").exists, nginx.process, nginx.log)
        gateway.wait_for(READY)
        yield f"http://127.0.0.1:{port}", gateway.token()


@pytest.fixture
async def http(site):
    origin, token = site
    headers = {"Authorization": f"Bearer {token}", "Origin": origin}
    async with aiohttp.ClientSession(origin, headers=headers) as session:
        yield session


@pytest.fixture
async def debate(http):
    """At this pace it stays open after its first turn, so whatever arrives was not held back."""
    opened = await http.post("/api/debates", json={"question": "Ship it?", "paced": True})
    return f"/api/debates/{(await opened.json())['debateId']}"


async def until_the_evidence(http, debate, events):
    async with asyncio.timeout(30):
        assert (await anext(events))["type"] == "session:state"
        await http.post(f"{debate}/evidence", json={"text": "The load test failed."})
        while (event := await anext(events))["type"] != "evidence:added":
            pass
    assert event["text"] == "The load test failed."
    assert (await (await http.get(debate)).json())["state"] != "COMPLETE"


async def test_server_sent_events_arrive_as_they_happen(http, debate):
    async with http.get(f"{debate}/events") as response:
        events = (json.loads(line[5:]) async for line in response.content if line[:5] == b"data:")
        await until_the_evidence(http, debate, events)


async def test_a_websocket_is_upgraded(http, debate):
    async with http.ws_connect(f"{debate}/events") as socket:
        await until_the_evidence(http, debate, (message.json() async for message in socket))


@pytest.mark.parametrize(("excess", "field"), [(0, "evidenceId"), (1, "message")])
async def test_council_and_not_nginx_judges_an_uploads_size(http, debate, excess, field):
    form = aiohttp.FormData()
    form.add_field("file", bytes(MAX_FILE_BYTES + excess), filename="zeros.bin")
    response = await http.post(f"{debate}/evidence", data=form)

    assert response.status == (413 if excess else 200)
    assert field in await response.json()


async def test_health_is_public_and_metrics_are_not(http):
    assert (await http.get("/healthz")).status == 200
    assert (await http.get("/metrics")).status == 404
