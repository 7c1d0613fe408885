"""A SearXNG instance on loopback, which also serves the pages that it finds."""

import asyncio

from aiohttp import web
from aiohttp.test_utils import TestServer

PRICING = "https://vendor.example/pricing"
FACT = "Extended support costs $1,728 a year from March."
HIT = {
    "url": PRICING,
    "title": "Vendor pricing",
    "content": FACT,
    "publishedDate": "2026-11-02T00:00:00",
}


class SearxngStandin:
    """Every query finds `hits`, unless `status` is an error's. Clear `answers` to stall it."""

    def __init__(self):
        self.hits, self.status, self.page = [HIT], 200, ""
        self.queries, self.opened = [], []
        self.asked, self.answers = asyncio.Event(), asyncio.Event()
        self.answers.set()

    async def __aenter__(self):
        app = web.Application()
        app.add_routes([web.get("/search", self._search), web.get("/{path:.*}", self._page)])
        self._server = TestServer(app)
        await self._server.start_server()
        self.url = str(self._server.make_url("")).rstrip("/")
        return self

    async def __aexit__(self, *_):
        self.answers.set()
        await self._server.close()

    def env(self):
        return {"COUNCIL_SEARCH_PROVIDER": "searxng", "SEARXNG_API_BASE": self.url}

    async def _search(self, request):
        if request.query.get("format") != "json":
            raise web.HTTPForbidden
        self.queries.append(request.query["q"])
        self.asked.set()
        await self.answers.wait()
        if self.status != 200:
            return web.Response(status=self.status, text="No.")
        return web.json_response({"query": request.query["q"], "results": self.hits})

    async def _page(self, request):
        self.opened.append(request.path_qs)
        return web.Response(text=self.page)
