from tests.databases import (  # noqa: F401
    database_url,
    postgres_template,
    postgres_url,
    sqlite_storage,
    sqlite_template,
    sqlite_url,
    storage,
)
