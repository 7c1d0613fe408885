import os

pytest_plugins = ["tests.databases", "tests.room"]


def pytest_xdist_auto_num_workers():
    return min((os.cpu_count() or 1) + 1, 8)
