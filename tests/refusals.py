"""Expecting an error, by its code and by the words that a person would read."""

import re
from contextlib import contextmanager

import pytest

from council_core.errors import CouncilError
from council_core.presentation.messages import explain


@contextmanager
def refused(code=None, *, match="", kind=CouncilError):
    """Like `pytest.raises`, but `match` is searched for in the error's message."""
    with pytest.raises(kind) as raised:
        yield raised
    assert code is None or raised.value.code == code
    assert re.search(match, explain(raised.value.reason)), explain(raised.value.reason)
