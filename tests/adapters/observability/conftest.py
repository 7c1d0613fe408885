import pytest

from council_bot.settings import Settings


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Away from any .env
    return lambda **given: Settings(**given)
