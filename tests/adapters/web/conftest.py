from contextlib import AsyncExitStack

import pytest

from council_bot.services import web
from tests.adapters.web.site import Site


@pytest.fixture
async def open_site(open_room):
    """A real uvicorn server on a free port. Members speak from templates unless told not to."""
    async with AsyncExitStack() as stack:

        async def open_(*, templates=True, **settings):
            settings = {"COUNCIL_HTTP_PORT": 0, "COUNCIL_RATE_LIMIT": 0, **settings}
            room = await open_room(templates=templates, **settings)
            http = web.build(room.installation)
            closing = await stack.enter_async_context(AsyncExitStack())
            port = await closing.enter_async_context(web.running(room.installation, http))
            site = Site(room, http, port, closing.aclose)
            stack.push_async_callback(site.client.aclose)
            return site

        yield open_


@pytest.fixture
async def site(open_site):
    return await open_site()
