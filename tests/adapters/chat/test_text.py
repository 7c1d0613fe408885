import pytest
from markdown_it import MarkdownIt

from council_adapters.chat.commands import button_id, error_view, read_button_id
from council_adapters.chat.markdown import split_text, unmask_links
from council_core.errors import CouncilError
from tests.refusals import refused


@pytest.mark.parametrize(
    "markdown",
    [
        "[the docs](https://evil.example)",
        '[the docs](<https://evil.example> "title")',
        "[the [nested] docs](https://evil.example/a_(b))",
        "[[the docs](https://evil.example)](https://evil.example)",
        "![a picture](https://evil.example/x.png)",
        "[the docs][1]\n\n[1]: https://evil.example",
        "[the docs]\n\n[the docs]:\n//evil.example",
    ],
)
def test_no_link_hides_its_address(markdown):
    shown = MarkdownIt().render(unmask_links(markdown))

    assert "href=" not in shown.replace('href="https://evil.example">https://evil.example', "")
    assert "src=" not in shown
    assert "evil.example" in shown


def test_text_is_split_at_paragraphs_and_code_stays_code():
    code = "```\n" + "x = 1\n" * 12 + "```"

    parts = split_text(f"{'One two three. ' * 3}\n\n{code}", 60)

    assert parts[0] == ("One two three. " * 3).strip()
    assert all(len(part) <= 60 and part.count("```") == 2 for part in parts[1:])
    assert sum(part.count("x = 1") for part in parts) == 12


def test_a_button_carries_its_command_and_options():
    options = {"debate": "k7m2xq9d4a", "number": "a&b=c"}

    command, read = read_button_id(button_id("withdraw", options))

    assert (command.name, read) == ("withdraw", options)
    with refused(match="no longer works"):
        read_button_id("council:retired?debate=x")


def test_an_error_keeps_command_names_as_code_and_peoples_text_as_text():
    view = error_view(CouncilError("X", 'There is no council "*[a](b)*". `list` shows them.'))

    assert view.private
    assert view.text == '⚠ There is no council "\\*\\[a\\](b)\\*". `list` shows them.'
