import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_adapters.documents.decoding import NotText, decode, delimited_rows
from tests import samples

WESTERN = "Café “Müller” – 40 €\nIt’s naïve.\n"
RUSSIAN = "Мы откроем кафе в марте, если аренда не вырастет.\nРешение примет совет.\n"
JAPANESE = "三月にカフェを開きます。家賃が上がらなければ、計画どおりに進めます。\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert decode(WESTERN.replace("\n", line_end).encode(encoding)) == (WESTERN, None)


@pytest.mark.parametrize("text", [RUSSIAN, JAPANESE])
@pytest.mark.parametrize("encoding", UNICODE)
def test_other_scripts_need_no_byte_order_mark(text, encoding):
    assert decode(text.encode(encoding)) == (text, None)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(RUSSIAN, "cp1251"), (JAPANESE, "cp932"), ("Müller zahlt später\n", "mac_roman")],
)
def test_a_guessed_encoding_is_owned_up_to(text, encoding):
    assert decode(text.encode(encoding)) == (text, encoding)


def test_a_stray_windows_byte_does_not_spoil_utf8():
    assert decode("Zoë née Müller".encode() + b"\x92s").text == "Zoë née Müller’s"


def test_nul_colour_codes_and_split_accents_are_tidied():
    messy = unicodedata.normalize("NFD", "\x1b[31mCafé\x1b[0m open\0 now") + "\0" * 40
    assert decode(messy.encode()).text == "Café open now"


def test_binary_data_is_not_text():
    with pytest.raises(NotText):
        decode(samples.png())


@settings(derandomize=True, deadline=None, database=None)
@given(st.binary())
def test_whatever_is_decoded_can_be_stored(data):
    try:
        text = decode(data).text
    except NotText:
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
