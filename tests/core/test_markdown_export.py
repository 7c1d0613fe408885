"""People's text in a Markdown export is only ever text."""

from markdown_it import MarkdownIt

from council_core.presentation.export import as_markdown

ADDRESS = "https://example.com/_a_/__init__.py"


async def test_returns_indents_and_addresses_are_not_markup(open_room):
    room = await open_room(templates=True)
    first = await room.decide(rounds=0)
    text = f"One\r# Two\r\r- three\n\n    four\n\n\tfive\n\nSee {ADDRESS}."
    debate, _ = await room.app.intake.add(first.id, first.opened.starter, text, reopen=False)

    html = MarkdownIt().render(as_markdown(debate, ()).content)
    shown = html[html.index("<p>One") :].partition("<h")[0]

    assert "# Two" in shown
    assert f'<a href="{ADDRESS}">{ADDRESS}</a>.' in shown
    assert not any(tag in shown for tag in ("<li>", "<code>", "<em>"))
