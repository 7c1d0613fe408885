"""Work on an SQLite file as a whole: making it, copying it, and clearing it. All of it blocks."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Engine, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError
from tenacity import retry, retry_if_exception, stop_after_delay, wait_fixed

from council_core.errors import CouncilError
from council_storage.database import Work

BUSY_SECONDS = 5.0
REWRITE_BYTES = 32 * 1024 * 1024
"""A larger file is not rewritten while it is in use, because every debate would have to wait."""


def scrub(driver: sqlite3.Connection) -> None:
    """Clear away what deleted rows have left. The older pages stay until `empty_log`."""
    # secure_delete blanks a row where it lies, but not where it lay before SQLite last rebalanced
    # its pages. Only a rewrite clears those places, and user_version notes that one is owed.
    driver.execute("PRAGMA user_version = 1")
    if _pragma(driver, "page_count") * _pragma(driver, "page_size") <= REWRITE_BYTES:
        with suppress(sqlite3.OperationalError):  # With no room for it, it stays owed.
            _rewrite(driver)


def empty_log(driver: sqlite3.Connection) -> bool:
    """Empties the write-ahead log. It soon gives up, with False, if a reader still needs it."""
    with waiting(driver, 0.02):
        return not _pragma(driver, "wal_checkpoint(TRUNCATE)")


@contextmanager
def waiting(driver: sqlite3.Connection, seconds: float) -> Iterator[None]:
    """Within the block, wait this long for a lock."""
    usual = _pragma(driver, "busy_timeout")
    driver.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
    try:
        yield
    finally:
        driver.execute(f"PRAGMA busy_timeout = {usual}")


def scrub_if_alone(path: Path) -> None:
    """Make a rewrite that is owed, unless another process has the file open."""
    with suppress(sqlite3.DatabaseError), closing(_without_waiting(path)) as driver:
        if _pragma(driver, "user_version"):
            driver.execute("PRAGMA locking_mode = EXCLUSIVE")
            _rewrite(driver)


def write_if_alone(path: Path, work: Work[object]) -> None:
    """Run a transaction, unless another process has the file open or it lacks the tables."""
    with suppress(sqlite3.DatabaseError, DBAPIError), closing(_without_waiting(path)) as driver:
        # Every open connection to a file with a write-ahead log holds a lock that bars this one.
        driver.execute("PRAGMA locking_mode = EXCLUSIVE")
        with _engine_over(driver).begin() as connection:
            work(connection)


def _rewrite(driver: sqlite3.Connection) -> None:
    driver.execute("VACUUM")
    driver.execute("PRAGMA user_version = 0")


def _pragma(driver: sqlite3.Connection, name: str) -> int:
    return int(driver.execute(f"PRAGMA {name}").fetchall()[0][0])


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=BUSY_SECONDS)


def _without_waiting(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=0)


def _engine_over(driver: sqlite3.Connection) -> Engine:
    return create_engine("sqlite://", creator=lambda: driver, poolclass=StaticPool)


def prepare(path: Path, vet: Work[object]) -> None:
    """Makes the file if need be, and turns its write-ahead log on once `vet` has accepted it."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Never open an existing file: closing it would drop this process's SQLite locks on it.
        if not path.is_file():
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    except OSError as error:
        cause = error.strerror
        raise CouncilError("BAD_DATABASE_URL.unwritable", path=str(path), cause=cause) from None
    with closing(_read_only(path)) as driver, _engine_over(driver).connect() as connection:
        vet(connection)
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as driver:
        _use_write_ahead_log(driver)


# SQLite skips the busy timeout when two processes change the journal mode at once.
@retry(
    retry=retry_if_exception(lambda error: error_code(error) == sqlite3.SQLITE_BUSY),
    wait=wait_fixed(0.01),
    stop=stop_after_delay(BUSY_SECONDS),
    reraise=True,
)
def _use_write_ahead_log(driver: sqlite3.Connection) -> None:
    driver.execute("PRAGMA journal_mode = WAL").fetchall()


def error_code(error: BaseException) -> int:
    """Returns SQLite's primary result code, or 0 for an error that is not SQLite's."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    return getattr(cause, "sqlite_errorcode", 0) & 0xFF


def back_up(source: Path, target: Path) -> None:
    if target.exists():
        raise FileExistsError(0, "it already exists")
    target.parent.mkdir(parents=True, exist_ok=True)
    # It gets its name only once whole, so a failed backup cannot pass for a good one.
    handle, partial = tempfile.mkstemp(dir=target.parent, suffix=".partial")
    try:
        with closing(_read_only(source)) as driver:
            driver.execute("VACUUM INTO ?", (partial,))
        os.fsync(handle)
    except BaseException:
        os.close(handle)
        Path(partial).unlink()
        raise
    os.close(handle)
    Path(partial).replace(target)
