pytest_plugins = ["tests.databases", "tests.room"]
