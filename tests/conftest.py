import gc
import os

import pytest

pytest_plugins = ["tests.databases", "tests.room"]


def pytest_xdist_auto_num_workers():
    return min((os.cpu_count() or 1) + 1, 8)


@pytest.fixture(autouse=True, scope="module")
def _short_collections():
    """Hides what earlier files imported from the garbage collector, as `council serve` does.

    On a busy machine a full collection of it all takes seconds, and breaks other things' timeouts.
    """
    gc.collect()
    gc.freeze()
