"""What every statement on a debate's own row shares."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import bindparam, update
from sqlalchemy.exc import IntegrityError

from council_core.ports.log import ThreadBusy
from council_storage.tables import debates

_d = debates.c
THIS_DEBATE = _d.id == bindparam("debate")
OURS = _d.owner == bindparam("holder")
HEAD = (_d.seq, _d.epoch, _d.shown, _d.owner)
UPDATE_DEBATE = update(debates).where(THIS_DEBATE)
"""It sets whichever columns it is given values for."""


@contextmanager
def one_debate_a_thread() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        # SQLite names the index's columns, and PostgreSQL the index.
        if "thread" in str(error.orig).partition("\n")[0]:
            raise ThreadBusy from None
        raise
