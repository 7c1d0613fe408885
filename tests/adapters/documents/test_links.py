import asyncio
import gzip
import socket
from ipaddress import ip_address

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from yarl import URL

from council_adapters.documents import links
from council_adapters.documents.addresses import is_public
from council_adapters.documents.reader import DocumentReader
from council_core.ports.documents import MAX_FILE_BYTES, Section, Unreadable
from council_core.presentation.messages import explain
from tests import samples


class Site(RawTestServer):
    """Answers each path with the arguments of a response. Other paths never answer."""

    def __init__(self):
        super().__init__(self._answer)
        self.pages, self.requests = {}, []

    def serve(self, path, **response):
        self.pages[path] = response
        return str(self.make_url(path))

    def redirect(self, path, target, **headers):
        return self.serve(path, status=302, headers={"Location": target, **headers})

    async def _answer(self, request):
        self.requests.append(request)
        if request.path not in self.pages:
            await asyncio.Event().wait()
        return web.Response(**self.pages[request.path])


@pytest.fixture
async def site():
    async with Site() as site:
        yield site


def only_our_site(address):
    return address == ip_address("127.0.0.1")


@pytest.fixture
def trusting():
    return DocumentReader(allow_address=only_our_site)


async def refusal(reader, url):
    with pytest.raises(Unreadable) as refused:
        await reader.fetch(url)
    return refused.value


PRIVATE = """
    0.0.0.0 127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 168.63.129.16
    192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00:ec2::254 fec0::1
    ff0e::1 ::ffff:127.0.0.1 ::127.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::8.8.8.8
    2002:7f00:1:: 2001:0:808:808::1 2001:db8::1
"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_an_address_off_the_open_internet_is_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    "address", ["8.8.8.8", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"]
)
def test_an_ordinary_address_is_public(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
async def test_a_private_address_is_never_reached(reader, site, host):
    site.serve("/", text="secret")
    assert (await refusal(reader, f"http://{host}:{site.port}/")).code == "LINK_PRIVATE"
    assert not site.requests


@pytest.mark.parametrize("host", ["127.1", "2130706433", "0177.0.0.1", "0x7f.0.0.1", "①②⑦.0.0.1"])
async def test_an_odd_spelling_does_not_get_around_the_guard(reader, site, host):
    site.serve("/", text="secret")
    refused = await refusal(reader, f"http://{host}:{site.port}/")
    assert refused.code in {"LINK_PRIVATE", "LINK_INVALID"}
    assert not site.requests


async def test_every_redirect_is_checked_again(site):
    verdicts = iter([True, False])
    reader = DocumentReader(allow_address=lambda _: next(verdicts))
    async with Site() as inner:
        link = site.redirect("/", inner.serve("/", text="secret"))
        assert (await refusal(reader, link)).code == "LINK_PRIVATE"
        assert (len(site.requests), len(inner.requests)) == (1, 0)


async def test_only_web_addresses_are_opened(trusting, site, tmp_path):
    file = (tmp_path / "notes.txt").as_uri()
    for link in [file, site.redirect("/", file), "http://", "http://[", "just words"]:
        assert (await refusal(trusting, link)).code == "LINK_INVALID"


async def test_no_proxy_cookie_or_password_is_used(trusting, site, monkeypatch):
    async with Site() as proxy:
        monkeypatch.setenv("http_proxy", proxy.serve("/", text="proxied"))
        monkeypatch.setenv("no_proxy", "")
        site.serve("/next", text="Direct")
        link = site.redirect("/", "/next", **{"Set-Cookie": "id=1"})
        assert (await trusting.fetch(link)).sections == (Section("", "Direct"),)
    refused = await refusal(trusting, link.replace("//", "//jo:hunter2@") + "?key=hunter2")
    assert "hunter2" not in explain(refused)
    assert [request.headers.get("Cookie") for request in site.requests] == [None, None]


async def test_links_can_be_turned_off(site):
    reader = DocumentReader(fetch_links=False, allow_address=only_our_site)
    assert (await refusal(reader, site.serve("/", text="x"))).code == "LINKS_OFF"
    assert not site.requests


async def test_a_page_is_reduced_to_its_article(trusting, site):
    story = [f"In week {n} the café served more guests than its owners planned." for n in range(20)]
    page = samples.html("Café report", *story, "<h2>Costs</h2>", "Rent rose by 12%.").replace(
        b"<article>", b'<div class="sidebar"><a href="/buy">Buy our mug</a></div><article>'
    )
    reading = await trusting.fetch(site.serve("/a.php", body=page, content_type="text/html"))
    assert reading.title == "Café report"
    assert tuple(reading.sections) == (
        Section("Café report", "\n\n".join(["Café report", *story])),
        Section("Costs", "Costs\n\nRent rose by 12%."),
    )


async def test_a_file_behind_a_link_is_read_as_that_file(trusting, site):
    headers = {"Content-Disposition": 'attachment; filename="q3.pdf"'}
    reading = await trusting.fetch(site.serve("/get", body=samples.pdf(["Up"]), headers=headers))
    assert (reading.title, *reading.sections) == ("q3.pdf", Section("page 1", "Up"))


def page(markup):
    return {"text": markup, "content_type": "text/html"}


@pytest.mark.parametrize(
    ("response", "code"),
    [
        ({"status": 404}, "LINK_DEAD"),
        ({"status": 401}, "LINK_LOGIN"),
        ({"status": 503}, "LINK_UNAVAILABLE"),
        ({"status": 302, "headers": {"Location": "/"}}, "LINK_REDIRECTS"),
        (page("<form>Welcome back <input type=password></form>"), "LINK_LOGIN"),
        (page("<div id=app></div><script>start()</script>"), "LINK_NO_TEXT"),
    ],
)
async def test_a_link_that_gives_no_text_says_why(trusting, site, response, code):
    link = site.serve("/", **response)
    refused = await refusal(trusting, link)
    assert refused.code == code
    assert link in explain(refused)


async def test_a_site_that_is_down_is_a_dead_link(trusting):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        link = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
        assert (await refusal(trusting, link)).code == "LINK_DEAD"


async def test_size_is_capped_after_decompression(trusting, site):
    bomb = gzip.compress(bytes(MAX_FILE_BYTES + 1), 1)
    link = site.serve("/", body=bomb, headers={"Content-Encoding": "gzip"})
    assert (await refusal(trusting, link)).code == "FILE_TOO_LARGE"


async def test_time_is_capped(site):
    reader = DocumentReader(allow_address=only_our_site, link_seconds=0.05)
    assert (await refusal(reader, str(site.make_url("/never")))).code == "LINK_TIMEOUT"


@pytest.mark.parametrize(
    ("shared", "served"),
    [
        ("document/d/1a_B-c/edit?usp=sharing#heading=h.1", "document/d/1a_B-c/export?format=docx"),
        ("spreadsheets/u/1/d/1a/edit#gid=5", "spreadsheets/d/1a/export?format=xlsx"),
        ("presentation/d/1a?resourcekey=k", "presentation/d/1a/export?format=pptx&resourcekey=k"),
        ("spreadsheets/d/e/2PA/pubhtml", "spreadsheets/d/e/2PA/pub?output=xlsx"),
        ("document/d/e/2PA/pub", "document/d/e/2PA/pub"),
        ("spreadsheets/d/1a/export?format=csv", "spreadsheets/d/1a/export?format=csv"),
        ("forms/d/1a/viewform", "forms/d/1a/viewform"),
    ],
)
def test_a_google_file_has_an_export_address_and_another_sites_has_none(shared, served):
    google, other = "https://docs.google.com/", URL(f"https://example.com/{shared}")
    assert links.export_address(URL(google + shared)) == URL(google + served)
    assert links.export_address(other) == other


async def test_a_shared_sheet_is_read_through_its_export_address(site, trusting, monkeypatch):
    monkeypatch.setattr(links, "GOOGLE_DOCS_HOST", site.host)
    sheet = site.serve("/file", body=samples.xlsx({"Costs": [["Item", "Cost"], ["Rent", 12]]}))
    site.redirect("/spreadsheets/d/1a/export", sheet)
    reading = await trusting.fetch(str(site.make_url("/spreadsheets/d/1a/edit")))
    assert (reading.tables[0].name, reading.tables[0].rows) == ("Costs", [("Rent", 12)])
