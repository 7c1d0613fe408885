import pytest

from council_core.conversation.reply import Reply
from council_core.conversation.summons import Wanted, wanted_by
from tests.room import caller

CASES = {
    Wanted.HELP: [
        "",
        "?",
        "hi",
        "hey there",
        "help",
        "Guten Morgen!",
        "buenos días",
        "你好",
        "asdf",
    ],
    Wanted.NOTHING: ["thanks!", "merci beaucoup", "谢谢", "👍", "good point", "// and Fridays?"],
    Wanted.ANSWER: ["thoughts?", "hi, tea or coffee?", "thanks, and Fridays?", "周日要不要开门"],
}


@pytest.mark.parametrize(("text", "wanted"), [(t, w) for w, texts in CASES.items() for t in texts])
def test_what_a_mention_calls_for(text, wanted):
    assert wanted_by(Reply("1", caller(), text, at=0, mentions_bot=True)) is wanted
