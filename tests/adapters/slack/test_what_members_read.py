"""Slack's own forms reach members as people saw them."""

import pytest

from council_adapters.slack.rendering.markup import as_typed


@pytest.fixture
async def office(open_office):
    return await open_office(COUNCIL_PACE=60)


def rich(*parts):
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": parts}]}


async def test_a_pasted_table_is_read_and_an_edit_of_a_cell_corrects_it(office):
    thread = await office.deliberate()
    owner = rich({"type": "user", "user_id": office.ann.id})
    link = rich({"type": "link", "url": "mailto:a@example.com", "text": "mail"})
    rows = [["a|b", "<Errors>", None], [owner, {"type": "raw_number", "value": 0}, link]]

    pasted = await office.bob.paste_table(thread, rows, "Results:")
    await office.shows(thread, "E1")
    assert (await office.debate(thread)).evidence[1].text == (
        "Results:\n\n| a\\|b | <Errors> |  |\n| @Ann | 0 | mail (mailto:a@example.com) |"
    )

    table = {"type": "table", "rows": [[{"type": "raw_text", "text": "41%"}]]}
    await thread.channel.change(pasted, raw_text="Results:", attachments=[{"blocks": [table]}])
    await office.shows(thread, "Results: | 41% |")


async def test_a_table_goes_with_a_forward_and_into_a_question(office):
    pasted = await office.bob.paste_table(office.channel, [["North", "41%"]])
    thread = await office.deliberate()

    await office.ann.forward(pasted, thread)
    asked = await office.ann.menu(pasted, "Ask the council")

    await office.shows(thread, "↪ Bob: | North | 41% |")
    assert "| North | 41% |" in str(asked.form.view)


async def test_a_canvas_is_read_as_a_page_and_its_link_is_not_fetched(open_office, model):
    office = await open_office(templates=False)
    model.on("turn").hold(before_headers=True)
    thread = await office.deliberate()
    await model.until(lambda: model.calls_for("turn"))

    await office.bob.share_canvas(thread, "Q&amp;A", "<h1>Plan</h1><p>Sign in takes 9 秒</p>")
    await office.ended(thread)

    assert "See Q&A\n📎 Q&A (canvas)" in (await office.shows(thread, "E1")).text
    assert "Sign in takes 9 秒" in model.calls[-1].prompt
    assert "<p>" not in model.calls[-1].prompt


async def test_a_canvas_that_slack_withholds_names_the_scope(office):
    thread = await office.deliberate()
    office.slack.downloads_show_login_page = True

    await office.bob.share_canvas(thread, "Plan", "<p>Secret</p>")

    assert "Plan (canvas)" in (await office.shows(thread, "canvases:read")).text


async def test_a_channel_that_comes_without_its_name_is_looked_up(office):
    ops = office.space.add_channel("ops", bot_is_member=False)
    closed = office.space.add_channel("layoffs", private=True, bot_is_member=False)
    thread = await office.deliberate()
    reply = await office.bob.say(thread, "// soon")

    await thread.channel.change(reply, raw_text=f"3 outages in <#{ops.id}|> and <#{closed.id}>")

    await office.shows(thread, "3 outages in #ops and #private-channel")


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<https://example.com/a/>这是报告", "https://example.com/a/ 这是报告"),
        ("<!date^1618935600^{date}>", "2021-04-20 16:20 UTC"),
        ("<!subteam^S1>", "@group"),
    ],
)
def test_a_token_reads_as_it_was_shown(sent, typed):
    assert as_typed(sent) == typed
