"""Discord is given each description in each language, within its limits."""

import pytest
from babel.messages import Catalog, pofile

from council_adapters.discord.commands import registration
from council_core import language
from council_core.commands.translatable import texts
from tests.standins.discord import validation
from tests.standins.discord.errors import Refused


@pytest.fixture
def long_winded_swedish(tmp_path, monkeypatch):
    catalogue = Catalog("sv")
    for context, english in texts():
        catalogue.add(english, f"På svenska: {english} " + "och så vidare " * 9, context=context)
    with (tmp_path / "sv.po").open("wb") as file:
        pofile.write_po(file, catalogue)
    monkeypatch.setattr(language, "CATALOGUES", tmp_path)
    language.available.cache_clear()
    yield
    language.available.cache_clear()


@pytest.mark.usefixtures("long_winded_swedish")
def test_translations_are_cut_to_what_discord_takes_and_names_stay(monkeypatch):
    commands = registration.application_commands(direct_messages=False)

    validation.commands(commands)
    deliberate = commands[0]["options"][0]
    assert deliberate["name"] == "deliberate"
    assert deliberate["description"] == "Debate a question, and end in a brief."
    assert deliberate["description_localizations"].keys() == {"sv-SE"}
    for each in (deliberate, *deliberate["options"]):
        assert each["description_localizations"]["sv-SE"].startswith("På svenska")

    monkeypatch.setattr(registration, "WHOLE_COMMAND", 80_000)
    with pytest.raises(Refused, match="all the text"):
        validation.commands(registration.application_commands(direct_messages=False))
