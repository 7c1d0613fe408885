import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_adapters.documents.decoding import decode
from council_adapters.documents.parsers.delimited import delimited_rows
from tests import samples

WESTERN = "Café “Müller” – 40 €\nIt’s très cher.\n"
RUSSIAN = "Мы откроем кафе в марте, если аренда не вырастет.\nРешение примет совет.\n"
JAPANESE = "三月にカフェを開きます。家賃が上がらなければ、計画どおりに進めます。\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert decode(WESTERN.replace("\n", line_end).encode(encoding)).text == WESTERN


@pytest.mark.parametrize("text", [RUSSIAN, JAPANESE])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_in_any_script_is_no_guess(text, encoding):
    assert decode(text.encode(encoding)) == (text, None)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "Windows-1251"),
        (JAPANESE, "CP932"),
        ("Rent,£1200\n", "Windows-1252"),
        ("Imię;Miasto\nMichał;Łódź\n", "Windows-1250"),
        ("Müller zahlt später", "MacRoman"),
        ("Name,Stadt\nMüller,Köln\nJosé,Málaga\n", "cp850"),
    ],
)
def test_a_guessed_encoding_is_owned_up_to(text, encoding):
    assert decode(text.encode(encoding)) == (text, encoding)


@pytest.mark.parametrize(
    "data",
    [
        "Zoë née Müller".encode() + b"\x92s",
        "Café “Müller” – 40 €\nIt’s naïve.\n".encode("cp1252"),
    ],
)
def test_what_is_misread_is_never_misread_in_silence(data):
    assert decode(data).guess


def test_an_accent_far_into_a_file_counts():
    assert decode(b"plain " * 100_000 + "Crème brûlée".encode()).text.endswith("Crème brûlée")


def test_a_log_full_of_colour_codes_is_text():
    assert decode(b"\x1b[31mred\x1b[0m\n" * 50) == ("red\n" * 50, None)


def test_nul_colour_codes_and_split_accents_are_tidied():
    messy = unicodedata.normalize("NFD", "\x1b[31mCafé\x1b[0m open\0 now") + "\0" * 40
    assert decode(messy.encode()).text == "Café open now"


def test_binary_data_is_not_text():
    with pytest.raises(UnicodeDecodeError):
        decode(samples.png())


@settings(derandomize=True, deadline=None, database=None)
@given(st.binary())
def test_whatever_is_decoded_can_be_stored(data):
    try:
        text = decode(data).text
    except UnicodeDecodeError:
        return
    assert b"\0" not in text.encode()


@pytest.mark.parametrize(
    "text",
    [
        'Item,Cost\nRent,"1,5"\n',
        "Item;Cost\nRent;1,5\n",
        "Item\tCost\nRent\t1,5\n",
        "sep=|\nItem|Cost\nRent|1,5\n",
        '"Item", "Cost"\n"Rent", "1,5"\n,\n',
        "```csv\nItem;Cost\nRent;1,5\n```\n",
    ],
)
def test_rows_read_the_same_with_any_delimiter(text):
    assert list(delimited_rows(text)) == [(1, ["Item", "Cost"]), (2, ["Rent", "1,5"])]
