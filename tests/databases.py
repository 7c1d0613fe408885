"""A fresh database for each test.

`database_url` and `storage` run a test on both databases. PostgreSQL needs the server that
COUNCIL_TEST_POSTGRES_URL names, which `.ci/services start` provides.
"""

import asyncio
import os
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from council_storage.storage import open_storage


def migrate(url):
    async def open_and_close():
        await (await open_storage(url)).close()

    # On a thread of its own, so that it leaves the test's event loop alone.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, open_and_close()).result()


@contextmanager
def postgres_database(template="template0"):
    server = os.environ.get("COUNCIL_TEST_POSTGRES_URL")
    if not server:
        pytest.skip("needs PostgreSQL: set COUNCIL_TEST_POSTGRES_URL, as .ci/services start does")
    psycopg = pytest.importorskip("psycopg", reason="needs the postgres extra")
    name = f"council_test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def drop_connections(url):
    """End every connection to one test's database, as a restart of the server would."""
    import psycopg

    with psycopg.connect(url, autocommit=True) as admin:
        ended = admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND application_name = 'council'"
        )
        assert ended.fetchall()


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "council.db"
    migrate(f"sqlite:///{path}")
    return path


@pytest.fixture(scope="session")
def postgres_template():
    with postgres_database() as url:
        migrate(url)
        yield urlsplit(url).path[1:]


@pytest.fixture
def sqlite_url(sqlite_template, tmp_path):
    return f"sqlite:///{shutil.copy(sqlite_template, tmp_path / 'council.db')}"


@pytest.fixture
def postgres_url(postgres_template):
    with postgres_database(postgres_template) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
async def storage(database_url):
    storage = await open_storage(database_url)
    yield storage
    await storage.close()


@pytest.fixture
async def sqlite_storage(sqlite_url):
    storage = await open_storage(sqlite_url)
    yield storage
    await storage.close()
