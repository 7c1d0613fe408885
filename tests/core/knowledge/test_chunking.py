import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_core.ports.documents import Section
from council_core.services.knowledge.chunking import LONGEST, chunk, tops_of_sheets


def cut(text):
    return [passage.text for passage in chunk([Section("", text)])]


def test_passages_keep_their_locator_and_never_span_sections():
    sections = [
        Section("page 1", "Short."),
        Section("page 2", " "),
        Section("page 3", "Go. " * 450),
    ]
    assert [passage.locator for passage in chunk(sections)] == ["page 1", "page 3", "page 3"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Ask Dr. Smith, e.g. about the 3.5% rise in the U.S. Treasury's rate, “at once.” ",
        "我们决定明年把数据库迁移到云端，因为成本更低。",
        "彼は「来月サーバーを交換します。」",
        "अगले साल का बजट कम है और हमें बचत करनी होगी। ",
        "هل يجب أن ننقل قاعدة البيانات هذا العام؟ ",
    ],
)
def test_passages_are_whole_sentences_of_about_900_characters(sentence):
    passages = cut(sentence * 200)
    assert all(800 < len(passage) < 1000 for passage in passages[:-1])
    assert {passage.replace(sentence.strip(), "").strip() for passage in passages} == {""}


def test_a_wrapped_line_is_not_the_end_of_a_sentence():
    sentence = "The committee " + "met again and " * 12 + "agreed. "
    assert all(passage.endswith("agreed.") for passage in cut(textwrap.fill(sentence * 40)))


@pytest.mark.parametrize("separator", [" | ", "\t"])
def test_a_row_stays_whole_though_its_cells_hold_sentences(separator):
    rows = [separator.join([f"Order {n}", "Late. Very late. Refunded", "12"]) for n in range(200)]
    passages = cut("\n".join(rows))
    assert len(passages) > 5
    assert [row for passage in passages for row in passage.split("\n")] == rows


def test_text_with_no_breaks_is_not_cut_between_a_letter_and_its_mark():
    assert all(passage.startswith("ก") for passage in cut("ก" + "กี้" * 3000))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.text("aB .。|\n\r\u0301", max_size=8), st.integers(1, 900)), max_size=8)
)
def test_nothing_is_lost_and_no_passage_is_too_long(runs):
    text = "".join(piece * times for piece, times in runs)
    passages = cut(text)
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(0 < len(passage) <= LONGEST for passage in passages)


def test_a_long_sheet_is_cut_short_without_crowding_out_the_others():
    spend = [Section(f"Spend, 2026, row {n}", "") for n in range(10)]
    notes = [Section(f"Notes, row {n}", "") for n in range(2)]

    assert tops_of_sheets([*spend, *notes], 6) == [*spend[:4], *notes]
