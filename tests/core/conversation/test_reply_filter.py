import emoji
import pytest

from council_core.conversation.reply_filter import says_something

TALK = [
    *("", "👍", "👍🏽🎉", ":tada:", ":+1::skin-tone-3:", "+1", ":)", "<3", "...", "?"),
    *("thanks", "Thanks!!", "thank you so much 🙏", "ok thanks", "thanks @Bob", "lol", "hahaha"),
    "https://tenor.com/view/cat-gif-123",
]
EVIDENCE = [
    *("no", "No.", "yes", "40%", "1", "-1", "+10", "$5", "12:30:45", "B", "不行", "@Bob"),
    *("thanks, but it failed", "+1 for waiting", "lol no", "https://example.com/report"),
]


@pytest.mark.parametrize("text", TALK)
def test_courtesies_say_nothing(text):
    assert not says_something(text)


@pytest.mark.parametrize("text", EVIDENCE)
def test_the_shortest_answers_count(text):
    assert says_something(text)


def test_no_emoji_says_anything():
    assert [each for each in emoji.EMOJI_DATA if says_something(f"thanks{each} {each}")] == []
