import re
from importlib import metadata
from pathlib import Path

import pytest

from council_bot.cli.doctor import examine
from council_bot.reference import references
from council_bot.settings import Settings, load_settings
from tests.standins.models import Failure

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize(("path", "text"), references().items(), ids=list(references()))
def test_the_references_have_not_drifted(path, text):
    assert (PROJECT / path).read_text("utf-8") == text, "Run: python -m council_bot.reference"


def test_the_example_settings_are_the_defaults(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    uncommented = re.sub(r"(?m)^# ", "", references()[".env.example"])
    Path(".env").write_text(uncommented)

    assert load_settings().model_dump() == Settings().model_dump()
    assert all(f"\n{name.upper()}=" in uncommented for name in Settings.model_fields)


def test_the_version(council):
    assert council("--version").out == f"council {metadata.version('council-bot')}\n"


@pytest.mark.parametrize(
    "line", ["COUNCIL_PACE=slow", "COUNCIL_PACE: 2", 'COUNCIL_MODEL="a/b', "COUNCIL_MODEL=“a/b”"]
)
def test_a_bad_setting_is_named(council, line):
    Path(".env").write_text(f"# Mine\n{line}\n", "utf-8")

    ran = council("list")

    assert ran.code == "INVALID_SETTING"
    assert re.match(r"\w+", line)[0] in ran.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_settings_are_read_however_windows_saved_them(encoding, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path(".env").write_text("COUNCIL_ORIGINALS=Crème brûlée\r\nOPENAI_API_KEY=k\r\n", encoding)

    settings = load_settings()

    assert settings.council_originals == "Crème brûlée"
    assert settings.environment["OPENAI_API_KEY"] == "k"
    assert ("guessed (Windows-1252)" in capfd.readouterr().err) == (encoding == "cp1252")


def test_the_environment_wins_and_a_skipped_line_is_named(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COUNCIL_PACE", "5")
    monkeypatch.setenv("COUNCIL_MAX_DEBATES", "")
    Path(".env").write_text("COUNCIL_PACE=2\n\nAWS_REGION: hunter2\nCOUNCIL_MAX_DEBATES=3\n")

    settings = load_settings()

    assert (settings.council_pace, settings.council_max_debates) == (5, 3)
    assert capfd.readouterr().err.startswith("Line 3 of .env cannot be read")


def test_a_copy_in_postgres_holds_the_councils(council, postgres_url, monkeypatch):
    council("create", "Board", "Plans")

    assert council("copy", postgres_url).status == 0
    monkeypatch.setenv("COUNCIL_DATABASE_URL", postgres_url)
    assert "Board" in council("list").out


def test_a_backup_opens_and_never_overwrites(council, monkeypatch):
    council("create", "Board", "Plans")

    assert council("backup", "copy.db").status == 0
    assert council("backup", "copy.db").code == "BACKUP_FAILED"
    monkeypatch.setenv("COUNCIL_DATABASE_URL", "sqlite:///copy.db")
    assert "Board" in council("list").out


def test_a_missing_database_is_not_backed_up_or_copied(council, monkeypatch):
    monkeypatch.setenv("COUNCIL_DATABASE_URL", "sqlite:///mistyped.db")

    assert council("backup", "copy.db").code == "NOTHING_TO_COPY"
    assert council("copy", "postgresql:///unused").code == "NOTHING_TO_COPY"
    assert not Path("mistyped.db").exists()


def test_any_command_warns_of_a_misspelt_setting(council, monkeypatch):
    monkeypatch.setenv("COUNCIL_DEBAT_CAP", "0.5")

    assert "Did you mean COUNCIL_DEBATE_CAP?" in council("list").err


def test_doctor_on_a_new_installation_finds_no_fault_and_spots_a_slip(council):
    Path(".env").write_text("COUNCIL_MODLE=openai/local\n")

    ran = council("doctor")

    assert ran.status == 0
    for said in ("Did you mean COUNCIL_MODEL?", "✓ Storage", "DISCORD_TOKEN", "SLACK_BOT_TOKEN"):
        assert said in ran.out


async def test_doctor_calls_each_model(council, model, monkeypatch, capfd):
    for name, value in (model.env() | {"COUNCIL_FALLBACK_MODEL": "openai/spare"}).items():
        monkeypatch.setenv(name, value)
    model.on(model="local").fail(Failure.BAD_KEY)

    assert not await examine(load_settings())
    shown = capfd.readouterr().out
    assert "✓ Model       openai/spare answered" in shown
    assert "✗ Model       openai/local" in shown
    assert model.key not in shown


def test_a_token_is_revoked_from_the_command_line(council):
    token = council("token").out.strip()

    assert "Revoked" in council("revoke", f"http://127.0.0.1/#token={token}").out
    assert council("revoke", token[:-4]).code == "UNAUTHORIZED"
