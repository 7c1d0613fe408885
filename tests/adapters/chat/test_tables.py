import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from council_adapters.discord import rendering as discord
from council_adapters.slack.rendering import blocks as slack
from council_adapters.terminal.drawing import Screen
from council_core.presentation.views.view import View
from tests.standins.slack.interactions import content
from tests.standins.slack.text import blocks_as_seen, pinged

SAVINGS = """\
Monthly savings:
| Item | Now | After |
|---|---|---|
| Extended support | $1,728 | $0 |
| Storage | $2,250 | ~$690 |
| **Total** | $3,978 | |
Storage is an estimate."""


def table(*rows):
    header, *body = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    return "\n".join([header, "|---" * len(rows[0]) + "|", *body])


def on_discord(text):
    return [discord.draw(part)["content"] for part in discord.split(View(text))]


def slack_blocks(text):
    return [content(slack.message(part))["blocks"] for part in slack.split(View(text))]


def on_slack(text):
    return [blocks_as_seen(blocks, {}) for blocks in slack_blocks(text)]


def in_the_terminal(text):
    return ["\n".join(line.plain for line in Screen().draw(View(text)))]


def test_discord_gets_an_aligned_code_block():
    assert on_discord(SAVINGS) == [
        "Monthly savings:\n\n```\n"
        "Item                 Now  After\n"
        "----------------  ------  -----\n"
        "Extended support  $1,728     $0\n"
        "Storage           $2,250  ~$690\n"
        "Total             $3,978\n"
        "```\n\nStorage is an estimate."
    ]


def test_slack_gets_a_table_block_between_the_texts():
    [(before, drawn, after)] = slack_blocks(SAVINGS)

    assert [each["align"] for each in drawn["column_settings"]] == ["left", "right", "right"]
    assert blocks_as_seen([drawn], {}).split("\n")[::3] == [
        "Item │ Now │ After",
        "Total │ $3,978 │  ",
    ]
    assert blocks_as_seen([before, after], {}) == "Monthly savings:\nStorage is an estimate."


def test_the_terminal_rules_its_columns():
    assert in_the_terminal(SAVINGS)[0].split("\n")[2:5] == [
        "Item             │    Now │ After",
        "─────────────────┼────────┼──────",
        "Extended support │ $1,728 │    $0",
    ]


def test_wide_characters_line_up_and_long_cells_wrap_to_a_phone():
    rows = [("项目", "费用"), ("延长支持服务" * 5, "$1,728"), ("a long name " * 5, "$40")]

    lines = on_discord(table(*rows))[0].split("\n")[1:-1]

    assert {cell_len(line) for line in lines if "$" in line} == {discord.PHONE}
    assert max(map(cell_len, lines)) == discord.PHONE


@pytest.mark.parametrize("cell", ["https://example.com/" + "a" * 40, "שלום"])
def test_a_table_that_a_phone_would_ruin_becomes_a_list(cell):
    assert on_discord(table(("Plan", "Terms"), ("Basic", cell))) == [
        f"**Plan: Basic**\n- Terms: {cell}"
    ]


@pytest.mark.parametrize("shown", [on_discord, on_slack])
def test_a_long_table_is_cut_between_rows_and_keeps_its_header(shown):
    parts = shown(table(("Name", "Cost"), *((f"row{n}x", n) for n in range(250))))

    assert len(parts) > 1
    assert all(part.count("Name") == 1 for part in parts)
    assert all("".join(parts).count(f"row{n}x") == 1 for n in range(250))


@pytest.mark.parametrize("shown", [on_discord, on_slack, in_the_terminal])
@pytest.mark.parametrize(
    "text",
    [
        "| a | b |\n|---|---|\n| one | two | kept |",
        "```\n| a | b |\n|---|---|\n| kept | two |\n```",
        "1. Costs\n   | a | b |\n   |---|---|\n   | kept | two |\n2. Next",
        table(range(25), [*range(24), "kept"]),
        table("ab", "cd") + "\n\n" + table("ab", ("c", "kept")),
        table("ab", ("word " * 3000 + "kept", "d")),
    ],
    ids=["extra cell", "in code", "in a list", "25 columns", "two tables", "huge cell"],
)
def test_an_odd_table_loses_nothing(shown, text):
    assert "".join(shown(text)).count("kept") == 1


CELLS = [
    "",
    "```",
    "<!channel>",
    "@everyone",
    r"\|",
    "**b**",
    "语",
    "[a](https://b.example)",
    "x " * 30,
]


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.tuples(*[st.sampled_from(CELLS)] * 3), min_size=1, max_size=40))
def test_cells_stay_text(rows):
    for part in on_discord(table(*rows)):
        assert len(part) <= discord.MESSAGE
        assert "](" not in part
        assert not part.startswith("```") or part.count("```") % 2 == 0
    assert not any(pinged("", blocks, {}) for blocks in slack_blocks(table(*rows)))
