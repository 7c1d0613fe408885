"""Commands answer in the language that was chosen, with no word left in English."""

import re

import pytest

from council_adapters.chat.commands import error_view
from council_bot.settings import load_settings
from council_core.commands import COMMANDS
from council_core.commands.translatable import texts
from council_core.domain.councils.library import presets, roles
from council_core.errors import CouncilError
from council_core.language import PSEUDO, speaking
from council_core.presentation.messages import translations
from tests.refusals import refused
from tests.room import caller

NAMES = {
    "Council",
    *COMMANDS,
    *roles(),
    *presets(),
    *(choice for each in COMMANDS.values() for option in each.options for choice in option.choices),
}
"""What is typed or shown the same in every language."""
THEIRS = {"Ann", "Alice", "UTC", "roadmap", "pdf", "data_steward"}
"""What the examples and the caller bring."""


def english_in(view, *theirs):
    """Returns the plain words that a view shows, but for code, names and the given ones."""
    shown = " ".join([view.markdown().replace("\\", ""), *(each.label for each in view.buttons)])
    shown = re.sub(r"`[^`]*`|ƒóŕğéţ \w+|COUNCIL_\w+|\S*[\da-f]{8}-\S+", " ", shown)
    allowed = NAMES | THEIRS | set(re.findall(r"\w+", " ".join(theirs)))
    return {w for w in re.findall(r"\w+", shown) if re.fullmatch(r"[A-Za-z_]{2,}", w)} - allowed


@pytest.fixture
async def accented(open_room):
    return await open_room(templates=True, COUNCIL_LANGUAGE=PSEUDO)


async def test_no_commands_example_is_answered_with_a_word_of_english(accented, monkeypatch):
    room, admin, found, looked_up, refusals = accented, caller(admin=True), {}, set(), set()
    accent = translations._Accented.pgettext
    monkeypatch.setattr(
        translations._Accented,
        "pgettext",
        lambda self, *pair: looked_up.add(pair) or accent(self, *pair),
    )
    question = "Ĉu ŝanĝ ĉiuĵaŭdé ĝojé?"
    await room.run("create", admin, name="Ĝ", topic="Ĵ", preset="career")
    debate = await room.decide(question, admin, rounds=0)
    listed = [each for each in COMMANDS.values() if each.listed]
    runs = [(each.name, dict(each.example)) for each in listed]
    runs.sort(key=lambda run: {"create": -1, "remove": 1, "delete": 1}.get(run[0], 0))
    runs += [("help", {"topic": topic}) for topic in (None, "roles", *(e.name for e in listed))]
    runs += [("home", {}), ("history", {}), ("documents", {}), ("role", {"name": "critic"})]
    own = {"debate": debate.id, "result": "none", "question": question, "proposal": question}
    typed = [str(value) for _, each in runs for k, value in each.items() if k not in own]
    typed += [option.label for option in debate.options]

    for name, example in runs:
        given = {key: own.get(key, value) for key, value in example.items()}
        if name == "decide":
            given["option"] = "none"
        try:
            view = await room.run(name, admin, **given)
        except CouncilError as error:
            refusals.add(name)
            with speaking(PSEUDO):
                view = error_view(error)
        if view.debate:
            await room.ended(view.debate)
        held = await room.context().stores.debates.search(admin.place, "", limit=9)
        ids = [view.debate or "", *(each.id for each in held)]
        if words := english_in(view, *typed, *ids):
            found[f"{name} {given}"] = words

    assert found == {}
    assert refusals == {"back", "forget", "stop"}
    assert {pair for pair in looked_up if pair[0].islower()} <= set(texts())


async def test_the_check_for_english_finds_it(room):
    assert {"Settings", "Saved"} <= english_in(await room.run("config", caller(admin=True), pace=1))


async def test_a_servers_choice_comes_before_the_operators_until_it_is_taken_back(accented):
    admin = caller(admin=True)
    assert english_in(await accented.run("list")) == set()

    await accented.run("config", admin, language="EN-gb")
    assert (await accented.run("list")).text.startswith("No councils yet")

    await accented.run("config", admin, language="default")
    assert english_in(await accented.run("list")) == set()


async def test_an_unknown_language_is_named_with_those_that_exist(room, monkeypatch, tmp_path):
    with refused("INVALID_LANGUAGE", match='no language "xx". Choose .*en'):
        await room.run("config", caller(admin=True), language="xx")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COUNCIL_LANGUAGE", "klingon")
    with refused("INVALID_SETTING", match='COUNCIL_LANGUAGE: .*"klingon". Choose .*en'):
        load_settings()


async def test_a_debate_takes_the_servers_language_and_not_its_starters(accented):
    browser = caller().model_copy(update={"locale": "en"})

    assert (await accented.decide(by=browser, rounds=0)).language == PSEUDO


async def test_words_that_were_shown_translated_may_be_typed_so(accented):
    debate = await accented.decide(rounds=0)
    await accented.run("create", name="Board", topic="Releases")

    added = await accented.run("add", name="Dee", role="Çŕíţíç", perspective="cost")
    await accented.run("review", debate=debate.id, when="in 6 weeks", owner="ɱé")
    await accented.run("review", debate=debate.id, when="ñéṽéŕ")

    state = (await accented.ended(debate.id)).follow_up
    assert added.member.role == "critic"
    assert (state.owner.name, state.reminder) == ("Ann", None)


async def test_settings_and_councils_show_the_values_to_type(accented):
    await accented.run("create", name="Board", topic="Releases", voting="weighted")

    settings = (await accented.run("config", caller(admin=True))).text

    for shown in ("`everyone` (éṽéŕýóñé)", "`everywhere`", "`0`"):
        assert shown in settings
    assert "`weighted`" in (await accented.run("list")).text
