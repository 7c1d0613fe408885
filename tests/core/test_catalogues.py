"""Every shipped language translates every text, with the same placeholders, within the limits."""

from datetime import date

import pytest
from babel.messages import Catalog

from council_bot import catalogues
from council_core import language
from council_core.language import speaking
from council_core.presentation.messages import message

SHIPPED = ["de", "es", "fr", "ja", "ko", "pt", "zh"]


@pytest.fixture(scope="module")
def template():
    return catalogues.template()


def test_the_shipped_languages_are_available():
    assert language.available() == ("en", *SHIPPED)


@pytest.mark.parametrize("code", language.available()[1:])
def test_a_catalogue_is_whole_and_right(code, template):
    """To mend a failure, run `python -m council_bot.catalogues`, and translate what it lists."""
    assert len(template) > 1000
    assert list(catalogues.faults(catalogues.read(code), template)) == []


def test_no_english_label_is_too_long(template):
    labels = [each for each in template if each.id and not each.pluralizable]

    assert [each.id for each in labels if catalogues.too_long(each.context, each.id)] == []


@pytest.mark.parametrize(
    ("key", "english", "spanish", "fault"),
    [
        ("LATE", "Late", None, "not translated"),
        ("LATE", "Late", "", "not translated"),
        ("LATE", ("{n} day", "{n} days"), ("{n} día", "", ""), "not translated"),
        ("LATE", "{name} is late", "{nombre} llega tarde", "placeholders: {name}"),
        ("LATE", "{name} is late", "Llega tarde", "placeholders: {name}"),
        ("LATE", "{names:and} are late", "{names} llegan tarde", "placeholders: {names:and}"),
        ("LATE", ("{n} day", "{n} days"), ("{m} día", "{n} días", "{n} días"), "placeholders"),
        ("LATE", "{name} is late", "{name llega tarde", "stray brace"),
        ("LATE", "Try `history`", "Prueba `historial`", "must keep `history`"),
        ("FORM_TITLE.ask", "Ask", "Preguntar al consejo de sabios", "24 fit"),
    ],
)
def test_the_check_finds_each_kind_of_fault(key, english, spanish, fault):
    wanted, given = Catalog(), Catalog(locale="es")
    wanted.add(english, context=key)
    if spanish is not None:
        given.add(english, spanish, context=key)

    [found] = catalogues.faults(given, wanted)

    assert fault in found


@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("en", ["a, b and c", "12,345.5", "$12,345.50", "Monday, 1 March 2027"]),
        ("de", ["a, b und c", "12.345,5", "12.345,50\xa0$", "Montag, 1. März 2027"]),
        ("zh_CN", ["a、b和c", "12,345.5", "US$12,345.50", "2027年3月1日星期一"]),
        ("sv-SE", ["a, b and c", "12,345.5", "$12,345.50", "Monday, 1 March 2027"]),
    ],
)
def test_lists_numbers_money_and_dates_follow_the_language(code, written):
    with speaking(code):
        assert [
            language.listed("abc"),
            language.number(12345.5),
            language.money(12345.5),
            language.day(date(2027, 3, 1)),
        ] == written


def test_plurals_follow_the_language():
    def pages(code):
        with speaking(code):
            return [message("INVALID_PAGE", pages=each) for each in (0, 1, 2)]

    assert ["pages" in each for each in pages("en")] == [True, False, True]
    assert ["pages" in each for each in pages("fr")] == [False, False, True]
