import asyncio
import re
import urllib.request

import pytest

from council_adapters.web import debates, pages
from council_bot.services import web
from council_core.commands import COMMANDS
from council_core.ports.documents import MAX_FILE_BYTES
from tests.adapters.web.site import QUESTION, bearer, refusal
from tests.refusals import refused
from tests.room import FastClock

SCRIPT = "<script>alert(1)</script>"


async def test_a_debate_is_started_read_listed_and_exported(site):
    debate = await site.decide()

    read = (await site.get(f"/api/debates/{debate}")).json()
    assert (read["state"], read["question"]) == ("COMPLETE", QUESTION)
    assert read["brief"]["demonstration"] == (await site.get("/api/me")).json()["demonstration"]
    for search, found in {"friday": [debate], "monday": []}.items():
        listed = (await site.get("/api/debates", params={"search": search})).json()
        assert [each["debateId"] for each in listed["debates"]] == found
        assert listed["partial"] is False
    markdown = await site.get(f"/api/debates/{debate}/export")
    assert markdown.text.startswith(f"# {QUESTION}")
    assert markdown.headers["content-disposition"] == f'attachment; filename="debate-{debate}.md"'
    exported = (await site.get(f"/api/debates/{debate}/export?format=json")).json()
    assert exported["brief"] == read["brief"]


async def test_a_debate_is_paced_only_when_asked(open_site):
    site = await open_site(COUNCIL_PACE=2)
    started = [await site.start(), await site.start(paced=True)]

    paces = [(await site.room.engine.journal.load(each)).opened.pace for each in started]
    assert paces == [None, 2]


async def test_pages_of_debates_meet(site, monkeypatch):
    monkeypatch.setattr(debates, "PAGE", 2)
    started = [await site.decide(rounds=0) for _ in range(3)]

    first = (await site.get("/api/debates")).json()
    last = (await site.get("/api/debates", params={"offset": first["nextOffset"]})).json()

    assert [each["debateId"] for each in first["debates"] + last["debates"]] == started[::-1]
    assert last["nextOffset"] is None


async def test_a_reply_is_sorted_but_what_the_evidence_route_gets_is_not(site):
    debate = await site.decide()
    path = f"/api/debates/{debate}"

    for text, kind in {
        "thanks": "chatter",
        "// It is 4%.": "chatter",
        "It is 4%.": "evidence",
    }.items():
        answer = await site.post(f"{path}/replies", json={"text": text})
        assert answer.json() == {"debateId": debate, "kind": kind}
    await site.post(f"{path}/evidence", json={"text": "thanks"})

    evidence = (await site.room.ended(debate)).evidence.values()
    assert [piece.text for piece in evidence] == ["It is 4%.", "thanks"]


async def test_files_come_with_a_question_as_evidence_and_to_learn(site):
    form = {"question": QUESTION, "rounds": "0"}
    opened = await site.post("/api/debates", data=form, files={"file": ("plan.txt", b"Ship it.")})
    debate = (await site.room.ended(opened.json()["debateId"])).id

    file = {"file": ("load.txt", b"The load test failed.")}
    added = await site.post(f"/api/debates/{debate}/evidence", files=file)
    learned = await site.post("/api/commands/learn", files={"file": ("runway.txt", b"March.")})
    await site.room.ended(debate)

    assert added.json() == {"debateId": debate, "evidenceId": "E1"}
    evidence = (await site.get(f"/api/debates/{debate}")).json()["evidence"]
    assert [each["attachments"] for each in evidence] == [
        [{"name": name, "read": True, "problem": None}] for name in ("plan.txt", "load.txt")
    ]
    assert "runway" in learned.json()["text"]


async def test_councils_are_managed_by_commands_and_their_buttons(site):
    library = (await site.get("/api/roles")).json()
    assert "critic" in {role["key"] for role in library["roles"]}
    preset = library["presets"][0]
    await site.command("create", name=SCRIPT, topic="Releases", preset=preset["key"])
    listed = (await site.get("/api/councils")).json()
    [council] = listed["councils"]
    assert (council["name"], council["id"]) == (SCRIPT, listed["currentId"])
    assert [each["name"] for each in council["agents"]] == [m["name"] for m in preset["members"]]

    asked = (await site.command("delete")).json()
    assert asked["asks"]
    [button] = asked["buttons"]
    await site.command(button["command"], **button["options"])

    assert (await site.get("/api/councils")).json()["councils"] == []


async def test_actions_answer_in_their_own_shape(site):
    async def act(**request):
        response = await site.client.post("/api/actions", **request)
        return response.status_code, response.json()["metadata"]

    status, made = await act(json={"action": "create_council", "name": SCRIPT, "topic": "t"})

    assert (status, made["council"]["name"]) == (200, "&lt;script&gt;alert(1)&lt;/script&gt;")
    missing = await act(json={"action": "get_council", "councilId": "none"})
    assert missing == (404, {"success": False, "error": "COUNCIL_NOT_FOUND"})
    assert await act(content="{") == (400, {"success": False, "error": "INVALID_JSON"})


async def test_bad_input_is_refused_by_name(site):
    debate = await site.decide()
    start, evidence = "/api/debates", f"/api/debates/{debate}/evidence"
    cases = [
        (start, "", 400, "MISSING_QUESTION"),
        (start, "[]", 400, "INVALID_JSON"),
        (start, b"\xff\xfe\xfa", 400, "INVALID_JSON"),
        (start, "[" * 100_000, 400, "INVALID_JSON"),
        (start, '{"question": "Ship?", "rounds": NaN}', 400, "INVALID_ROUNDS"),
        (start, '{"question": "Ship?", "file": "notes.txt"}', 400, "INVALID_FILE"),
        (start, '{"question": "Ship it?", "councilId": "none"}', 404, "COUNCIL_NOT_FOUND"),
        (evidence, '{"text": " "}', 400, "MISSING_TEXT"),
        ("/api/debates/none/evidence", '{"text": "x"}', 404, "DEBATE_NOT_FOUND"),
        ("/api/commands/list", r'{"\ud800": 1}', 400, "UNKNOWN_OPTION"),
        ("/api/commands/stop", "", 409, "DEBATE_NOT_RUNNING"),
        ("/api/commands/lsit", "", 404, "UNKNOWN_COMMAND"),
        ("/api/me", "", 405, "METHOD_NOT_ALLOWED"),
        ("/api/none", "", 404, "NOT_FOUND"),
    ]
    for path, body, *expected in cases:
        assert refusal(await site.post(path, content=body)) == tuple(expected), (path, body[:50])
    no_boundary = {"Content-Type": "multipart/form-data"}
    torn = {"Content-Type": "multipart/form-data; boundary=x"}
    for headers in (no_boundary, torn):
        assert refusal(await site.post(start, content="--y", headers=headers))[0] == 400


async def test_a_body_over_the_limit_is_413_however_it_comes(site):
    async def chunks(opening, megabytes):
        yield opening
        for _ in range(megabytes):
            yield b"x" * 2**20

    part = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
    multipart = {"Content-Type": "multipart/form-data; boundary=x"}
    for request in (
        {"json": {"question": "x" * 2**20}},
        {"content": chunks(b'{"question": "', 2)},
        {"files": {"file": ("a.txt", b"x" * (MAX_FILE_BYTES + 1))}},
        {"content": chunks(part, 27), "headers": multipart},
    ):
        assert refusal(await site.post("/api/debates", **request)) == (413, "BODY_TOO_LARGE")

    at_the_limit = {"file": ("a.txt", b"x" * MAX_FILE_BYTES)}
    assert refusal(await site.post("/api/debates", files=at_the_limit))[1] == "MISSING_QUESTION"


async def test_a_client_that_sends_all_before_it_reads_still_gets_its_413(site):
    request = urllib.request.Request(f"{site.url}/api/debates", b"x" * 2**24, bearer(site.token))
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    with pytest.raises(urllib.request.HTTPError, match="413"):
        await asyncio.to_thread(direct.open, request)


async def test_the_room_is_served_under_a_strict_policy_beside_later_routes(site):
    site.http.get("/slack/later")(lambda: "reached")
    del site.client.headers["Authorization"]

    page = await site.get("/")

    assert page.text == (pages.ROOM / "index.html").read_text(encoding="utf-8")
    assert (await site.get("/slack/later")).json() == "reached"
    for response in (page, await site.get("/api/me"), await site.get("/docs")):
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert not re.search(r"unsafe|https?:|\*", policy)
        assert response.headers["x-content-type-options"] == "nosniff"


async def test_the_reference_needs_no_other_site_and_has_every_command(site):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', (await site.get("/docs")).text)

    assert len(addresses) == 3
    for address in addresses:
        assert "//" not in address
        assert (await site.get(f"/{address}")).status_code == 200
    paths = (await site.get("/openapi.json")).json()["paths"]
    assert {f"/api/commands/{name}" for name in COMMANDS} <= paths.keys()


async def test_health_follows_storage_and_metrics_are_served(open_site):
    clock = FastClock()
    site = await open_site(clock=clock)
    del site.client.headers["Authorization"]
    assert (await site.get("/healthz")).json() == {"status": "ok"}
    assert "python_info" in (await site.get("/metrics")).text

    await site.room.installation.storage.close()
    clock.skip(2)  # A success stands for a second.

    assert refusal(await site.get("/healthz")) == (503, "STORAGE_UNAVAILABLE")


async def test_a_port_in_use_names_the_setting(site, open_room):
    second = (await open_room(templates=True, COUNCIL_HTTP_PORT=site.port)).installation

    with refused("CANNOT_LISTEN", match=r"in use.*COUNCIL_HTTP_PORT"):
        async with web.running(second, web.build(second)):
            pass


async def test_a_quick_answer_gets_one_paced_debate(open_site):
    site = await open_site(COUNCIL_PACE=2)
    answer = (await site.command("quick", question=QUESTION)).json()["debateId"]
    body = {"answer": answer, "paced": True}

    first, again = [(await site.post("/api/debates/from-answer", json=body)).json() for _ in "12"]

    opened = (await site.room.engine.journal.load(first["debateId"])).opened
    assert (first, opened.continues, opened.pace) == (again, answer, 2)
