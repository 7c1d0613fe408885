import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_adapters.slack.rendering.blocks import message, persona, split
from council_adapters.slack.rendering.rich_text import rich_text
from council_core.presentation.views.view import Button, Field, Persona, View
from council_core.text import escape
from tests.standins.slack.blocks import checked_blocks
from tests.standins.slack.interactions import content
from tests.standins.slack.text import blocks_as_seen, pinged, walk

MARKUP = [
    *("<!channel>", "<@U1>", "@here", "&lt;!here&gt;", "<https://a.example|b>", "word", "🦉"),
    *("**", "*", "~~", "`", "```", "\n", "\n\n", "- ", "  - ", "0. ", "> ", "# ", "---", "\\"),
    *("[", "](https://a.example)", "]()", "!", "|a|b|\n|-|-|\n", " ", "    "),
]


def seen(markdown):
    return blocks_as_seen(rich_text(markdown), {})


def test_markdown_keeps_its_styles():
    spans = walk(rich_text("# Plan\n**Ship *now***, ~~not~~ `later`"))
    assert [(span["text"], *span["style"]) for span in spans if "style" in span] == [
        ("Plan", "bold"),
        ("Ship ", "bold"),
        ("now", "bold", "italic"),
        ("not", "strike"),
        ("later", "code"),
    ]


def test_a_numbered_list_goes_on_after_an_inner_one():
    [block] = rich_text("1. one\n   - inner\n2. two")
    assert [(each["style"], each["indent"], each.get("offset")) for each in block["elements"]] == [
        ("ordered", 0, 0),
        ("bullet", 1, None),
        ("ordered", 0, 1),
    ]


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("[slack.com](https://a.example/x)", "slack.com (https://a.example/x)"),
        ("![chart](https://a.example/c.png)", "chart (https://a.example/c.png)"),
        ("[https://a.example](https://a.example)", "https://a.example"),
        ("<https://a.example/?a=1&b=2>", "https://a.example/?a=1&b=2"),
        ("one\ntwo\n\nthree", "one\ntwo\n\nthree"),
        ("```py\nif a < b: ...\n```", "if a < b: ..."),
        (escape("*a* _b_ <!channel> &amp; [c](d)"), "*a* _b_ <!channel> &amp; [c](d)"),
    ],
)
def test_what_is_shown(markdown, shown):
    assert seen(markdown) == shown


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(st.lists(st.sampled_from(MARKUP), max_size=14).map("".join))
def test_any_text_makes_a_valid_message_that_pings_nobody_and_masks_no_link(text):
    for part in split(View(text, text, (Field(text, text),), text)):
        shown = message(part)
        checked_blocks(shown["blocks"])
        assert pinged(shown["text"], shown["blocks"], {}) == []
        assert not any("text" in n for n in walk(shown["blocks"]) if n["type"] == "link")


def test_a_long_view_is_split_and_nothing_is_lost():
    fields = tuple(Field(f"Part {n}", "fact " * (3000 if n == 0 else 2)) for n in range(60))
    view = View("word 日本 " * 4000, "Title", fields, "Footer", buttons=(Button("Stop", "stop"),))
    shown = [message(part) for part in split(view)]
    texts = [blocks_as_seen(checked_blocks(each["blocks"]), {}) for each in shown]

    assert max(map(len, texts)) < 12_000
    assert max(len(each["text"].encode()) for each in shown) <= 4000
    whole = "\n".join(texts)
    assert (whole.count("word"), whole.count("fact")) == (4000, 3118)
    assert (whole.count("Title"), whole.count("Footer")) == (1, 1)
    assert shown[-1]["blocks"][-1]["type"] == "actions"


@pytest.mark.parametrize("line", ["- **Risk:** it is `late`\n", "late\n", "1. late\n", "_late_ "])
def test_a_view_that_is_mostly_structure_is_split_sooner(line):
    parts = split(View(line * 300, "Title"))
    texts = [blocks_as_seen(content(message(part))["blocks"], {}) for part in parts]
    assert "\n".join(texts).count("late") == 300


@pytest.mark.parametrize(
    ("face", "code"),
    [("⚡", ":zap:"), ("⚖️", ":scales:"), ("🌧️", ":rain_cloud:"), ("A", ":bust_in_silhouette:")],
)
def test_a_face_goes_by_slacks_name_for_it(face, code):
    assert persona(Persona("Ann", face, "#000000"), "{}.png")["icon_emoji"] == code


def test_a_face_from_outside_the_library_goes_by_its_picture():
    shown = persona(Persona("Ann", "🤔", "#000000"), "{}.png")  # :thinking_face: to Slack alone
    assert shown == {"username": "Ann", "icon_url": "1f914.png"}
