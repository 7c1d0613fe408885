"""The room's words come from the catalogues, and it is sent those that it uses."""

import re
from pathlib import Path

from council_adapters.web.messages import typescript
from council_core.language import PSEUDO, available, speaking
from council_core.presentation.messages import message
from council_core.presentation.messages.pages import page_keys

SOURCE = Path(__file__).parents[3] / "adapters/frontend/src"
KEYS = SOURCE / "words/keys.ts"


def used():
    """Each key in the room's source, as a pattern. A template literal's hole matches anything."""
    sources = (each for each in SOURCE.rglob("*.ts*") if each != KEYS and ".test" not in each.name)
    text = "".join(each.read_text("utf-8") for each in sources)
    found = re.findall(r'["`]([A-Z][A-Z_]+\.\w*)(\$\{|")', text)
    return {re.escape(key) + (r"\w+" if end == "${" else "") for key, end in found}


def test_the_room_is_sent_every_key_that_it_uses_and_no_other():
    patterns, sent = used(), page_keys()

    assert len(patterns) > 200
    assert [p for p in patterns if not any(re.fullmatch(p, key) for key in sent)] == []
    assert [key for key in sent if not any(re.fullmatch(p, key) for p in patterns)] == []


def test_the_compiler_checks_the_room_against_todays_parameters():
    assert KEYS.read_text("utf-8") == typescript(), "Run `make room`, and commit the result."


async def test_the_language_is_the_one_asked_for_or_the_browsers_or_the_servers(open_site):
    site = await open_site(COUNCIL_LANGUAGE=PSEUDO)
    del site.client.headers["Authorization"]
    for asked, browsers, language in [
        ("", "lt", PSEUDO),
        ("", "lt, en-US;q=0.5", "en"),
        (PSEUDO, "en", PSEUDO),
        ("he", PSEUDO, "en"),
    ]:
        headers = {"Accept-Language": browsers}
        sent = (await site.get("/messages", params={"language": asked}, headers=headers)).json()

        assert (sent["language"], sent["direction"]) == (language, "ltr")
        with speaking(language):
            assert sent["messages"]["BUTTON.stop"] == message("BUTTON.stop")


async def test_plurals_are_named_as_browsers_name_them(site):
    for language in (*available(), PSEUDO):
        sent = (await site.get("/messages", params={"language": language})).json()
        tokens = sent["messages"]["UI.tokens"]

        assert tokens["by"] == "count"
        for name, count in (("one", 1), ("other", 7)):
            form = tokens["forms"].get(name, tokens["forms"]["other"])
            with speaking(language):
                assert form.format(count=count) == message("UI.tokens", count=count)
