"""Every shipped language translates every text, with the same placeholders, within the limits."""

import re
from datetime import date

import pytest
from babel.messages import Catalog

from council_bot import catalogues
from council_core import language
from council_core.language import speaking
from council_core.presentation.messages import message
from council_core.presentation.messages.english import Plural
from council_core.presentation.messages.translations import translate, translate_plural

SHIPPED = ["de", "es", "fr", "ja", "ko", "pt", "zh"]


@pytest.fixture(scope="module")
def template():
    return catalogues.template()


def test_the_shipped_languages_are_available():
    assert language.available() == ("en", *SHIPPED, "zh-Hant")
    assert len(set(map(language.own_name, language.available()))) == len(language.available())


@pytest.mark.parametrize("code", catalogues.translated())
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


@pytest.mark.parametrize(
    ("codes", "found"),
    [
        ("zh-TW zh_hk zh-MO zh-Hant ZH-hant-CN zh-Hant-TW", "zh-Hant"),
        ("zh zh-CN zh-SG zh-Hans zh-Hans-HK", "zh"),
        ("pt-MO", "pt"),
    ],
)
def test_chinese_is_told_apart_by_its_script_or_else_its_region(codes, found):
    assert set(map(language.supported, codes.split())) == {found}


def test_traditional_chinese_converts_every_text_and_keeps_what_is_not_chinese(template):
    for each in filter(lambda each: each.id, template):
        forms = []
        for code in ("zh", "zh-TW"):
            with speaking(code):
                forms.append(
                    translate_plural(each.context, Plural("n", *each.id), 2)
                    if each.pluralizable
                    else translate(each.context, each.id)
                )
        simplified, traditional = forms

        # The same length also keeps each label within its limit.
        assert re.sub("[^ -~]", "?", traditional) == re.sub("[^ -~]", "?", simplified)
        # Big5 has only traditional characters.
        re.sub("[^一-鿿]", "", traditional).encode("big5")
        assert not re.search("[“”]|回復|周後", traditional)


def test_plurals_follow_the_language():
    def pages(code):
        with speaking(code):
            return [message("INVALID_PAGE", pages=each) for each in (0, 1, 2)]

    assert ["pages" in each for each in pages("en")] == [True, False, True]
    assert ["pages" in each for each in pages("fr")] == [False, False, True]
