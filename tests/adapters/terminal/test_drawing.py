import pytest

from council_adapters.terminal.drawing import Screen
from council_core.presentation.views.view import Field, View
from council_core.text import escape

ID = "b24f4a63-9e0f-46bc-b541-367dc0313b15"


@pytest.fixture
def draw(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)

    def lines(view, columns=100):
        monkeypatch.setenv("COLUMNS", str(columns))
        return [line.plain for line in Screen().draw(view)]

    return lines


@pytest.mark.parametrize("text", ["[red]x[/red] [/]", "<b>x</b> :smile:", "a_b *c* `d` \\e"])
def test_markup_stays_text_in_every_part(draw, text):
    view = View(escape(text), text, (Field(text, escape(text)),), footer=text)

    assert [line for line in draw(view) if line != "▌"] == [f"▌ {text}"] * 5


def test_no_escape_reaches_the_terminal(draw):
    text = "\x1b]0;title\x07 \x9b2J \u202e &#27;[2J `\x1b[2J` <http://a.example/%1b[2J>"

    shown = "".join(draw(View(text, text, (Field(text, f"```\n{text}\n```"),), footer=text)))

    assert not set(shown) & set("\x1b\x07\x9b\u202e")


def test_a_link_shows_where_it_leads(draw):
    assert draw(View("[the plan](https://example.com/x)")) == ["the plan (https://example.com/x)"]


def test_a_narrow_screen_wraps_words_and_leaves_ids_whole(draw):
    view = View("Two things:\n- one two three four five\n- six", footer=f"weighted · {ID}")

    assert draw(view, 20) == [
        "Two things:",
        "• one two three",
        "  four five",
        "• six",
        "weighted ·",
        ID,
    ]
