import os

pytest_plugins = ["tests.databases", "tests.room"]

SLOW = ("tests/faults", "tests/adapters/runners")
"""They start real processes, and spend much of their time waiting."""


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(SLOW))


def pytest_xdist_auto_num_workers():
    return min((os.cpu_count() or 1) + 1, 8)
