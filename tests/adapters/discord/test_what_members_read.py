"""Discord's own forms reach members as people saw them."""

import pytest

from council_adapters.discord.messages import as_seen


@pytest.mark.parametrize(
    ("sent", "seen"),
    [
        ("<t:1618935600:R>", "2021-04-20 16:20 UTC"),
        ("<t:1618935630>", "2021-04-20 16:20:30 UTC"),
        ("<t:99999999999999:d>", "????-??-??"),
        ("<a:party:12> by </council ask:34>", ":party: by /council ask"),
        ("`<t:1:R>` from <@!7>", "`<t:1:R>` from @Ann"),
    ],
)
def test_a_token_reads_as_it_was_shown(sent, seen):
    assert as_seen(sent, {"7": "Ann"}, None) == seen


async def test_a_poll_is_evidence_with_its_answers(stage):
    thread, _ = await stage.held_debate()

    await stage.ben.poll(thread, "Which day?", {"Friday": 3, "Monday": 1})
    await stage.brief(thread)

    assert "Which day?\n- Friday (3 🗳)\n- Monday (1 🗳)" in stage.model.calls[-1].prompt


async def test_members_read_a_spoiler_but_no_post_of_ours_spoils_it(stage):
    thread, _ = await stage.held_debate(question="Ship ||Atlas|| by <t:1618935600:D>?")

    said = "Sales fell ||by 40%, see http://atlas.invalid/q3|| and `a || b || c` fails"
    await stage.ben.say(thread, said, files={"SPOILER_atlas.txt": b"Bad news."})
    await stage.brief(thread)

    assert said in stage.model.calls[-1].prompt
    assert "by 2021-04-20" in stage.model.calls[-1].prompt
    ours = " ".join(
        [thread.name, *(m.text for m in [thread.starter, *thread.messages] if m.from_bot)]
    )
    assert "Sales fell (spoiler) and" in ours
    assert "atlas" not in ours.lower()
    assert "40%," not in ours
