import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from council_adapters.slack.commands.grammar import in_order, parse
from council_adapters.slack.rendering.markup import as_typed
from council_core.commands import COMMANDS
from council_core.commands.handlers.help import example
from council_core.commands.options import Kind
from council_core.domain.people import Surface
from council_core.errors import CouncilError
from tests.refusals import refused
from tests.standins.slack import entry
from tests.standins.slack.text import as_sent

TYPED = [command for command in COMMANDS.values() if command.listed]
BOARD = {"name": "Review Board", "topic": "System design", "voting": "weighted"}
ALICE = {"name": "Alice", "role": "analyst", "perspective": "data engineering"}
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def read(line):
    command, options = parse(as_typed(as_sent(line, {})))
    return command.name, options


@pytest.mark.parametrize(
    "line",
    [
        'create "Review Board" System design voting=weighted',
        "create “Review Board” System design voting=weighted",
        'create “Review Board" "System design" voting=”weighted”',
        "create ‘Review Board’ System design voting='weighted'",
        'CREATE  "Review\u00a0Board"\u00a0System   design  Voting=weighted ',
        'create voting=weighted "Review Board" System design',
        'create "Review Board" —voting=weighted System design',
        'create topic="System design" name="Review Board" voting=weighted',
        'create name="Review Board" topic=System design voting=weighted',
        '\u200b*create*\n"Review Board"\nSystem design\nvoting=weighted preset=',
    ],
)
def test_lines_as_people_type_them_read_as_the_clean_one(line):
    assert read(line) == ("create", BOARD)


@pytest.mark.parametrize(
    "question",
    [
        "Should we split what's left of the monolith?",
        "'Tis the season: hire the founders' friends?",
        "Is R&D < 5% of x=y, or weight=2",
        "Is rounds=2 too many for us",
        "Should we allow rounds=2?",
        '"Move fast" or "be careful"',
        'Buy the 27" screen?',
        "Which?\n- one\n    - two",
        "Trust example.com or https://example.org/a?b=1&c=2",
        "Is <!channel> the same as @channel, and &amp; as &?",
    ],
)
def test_a_question_needs_no_quotes(question):
    assert read(f"deliberate {question}") == ("deliberate", {"question": question})
    assert read(f"deliberate rounds=1 {question} council=“Bob's Board”")[1] == {
        "question": question,
        "rounds": "1",
        "council": "Bob's Board",
    }


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", ("help", {})),
        ("use Review Board", ("use", {"council": "Review Board"})),
        ("use council=Review Board", ("use", {"council": "Review Board"})),
        ("use ‘Bob’s Board’", ("use", {"council": "Bob’s Board"})),
        ("list 2", ("list", {"page": "2"})),
        ("role critic", ("role", {"name": "critic"})),
        ("role Financial Realist", ("role", {"name": "Financial Realist"})),
        ("role Domain expert on tax", ("role", {"name": "Domain", "brief": "expert on tax"})),
        ("add Al domain expert", ("add", {"name": "Al", "role": "domain expert"})),
        ("role Miser Count the cost.", ("role", {"name": "Miser", "brief": "Count the cost."})),
        ("add Alice analyst data engineering avatar=:owl:", ("add", ALICE | {"avatar": "🦉"})),
        ("add O'Brien", ("add", {"name": "O'Brien"})),
        ("config debate-cap=1", ("config", {"debate_cap": "1"})),
        ('deliberate "Use rounds=1"', ("deliberate", {"question": "Use rounds=1"})),
        ("delete Board yes=1", ("delete", {"council": "Board yes=1"})),
    ],
)
def test_other_lines(line, expected):
    assert read(line) == expected


@pytest.mark.parametrize(
    ("typed", "role", "perspective"),
    [
        ("domain expert databases", "domain expert", "databases"),
        ("Financial Realist our budget", "Financial Realist", "our budget"),
        ("security engineer passwords", "security engineer", "passwords"),
        ("security passwords", "security", "passwords"),
        ('"security" engineer hiring', "security", "engineer hiring"),
        ("security\nengineer hiring", "security", "engineer hiring"),
        ("Devil’s Advocate, whatever we agree on", "Devil’s Advocate,", "whatever we agree on"),
        ("role=domain expert databases", "domain expert", "databases"),
        ("critic $ and ¢", "critic", "$ and ¢"),
        ("Financial Wizard our budget", "Financial", "Wizard our budget"),
    ],
)
def test_a_known_role_needs_no_quotes(typed, role, perspective):
    assert read(f"add Bo {typed}")[1] == {"name": "Bo", "role": role, "perspective": perspective}


def test_a_decimal_comma_is_a_weight():
    _, options = read("add Alice analyst data engineering weight=1,5")
    assert COMMANDS["add"].option("weight").read(options["weight"]) == 1.5


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<https://example.com/q3|the report>", "the report (https://example.com/q3)"),
        ("<https://example.com|>", "https://example.com"),
        ("<mailto:a@example.com|a@example.com>", "a@example.com"),
        ("<@U1> and <@U2|bo> in <#C1|ops>", "@Ann and @bo in #ops"),
        ("<!here|here> <!subteam^S1|@ops>", "@here @ops"),
        (":+1::skin-tone-3: at 10:100:5", "👍 at 10:100:5"),
    ],
)
def test_what_slack_adds_to_a_text_is_undone(sent, typed):
    assert as_typed(sent, {"U1": "Ann"}) == typed


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("delibrate Ship?", "Did you mean `deliberate`?"),
        ("Can we ship on Friday?", "put `deliberate` before it"),
        ('create "Review Board System design', "unclosed quote"),
        ("create ‘Review Board System design", "unclosed quote"),
        ("deliberate “Ship it?", "unclosed quote"),
        ('deliberate Ship it? council="Review Board', "unclosed quote"),
        ("deliberate rounds=1 Ship it? rounds=2", "`rounds` is given twice"),
        ("usage today", '`usage` has no use for "today"'),
        ("withdraw 1", "no command"),
    ],
)
def test_a_bad_line_says_what_is_wrong(line, says):
    with refused(match=re.escape(says)):
        read(line)


@pytest.mark.parametrize("command", TYPED, ids=lambda command: command.name)
def test_help_examples_read_back_as_their_options(command):
    line = example(command, Surface.SLACK).removeprefix("/council")
    assert read(line) == (command.name, command.example)


def test_the_stand_in_types_options_in_the_order_of_the_command_table():
    required = {c.name: tuple(o.name for o in c.offered if o.required) for c in TYPED}
    assert {name: names for name, names in required.items() if names} == entry.REQUIRED
    assert {c.name: o.name for c in TYPED for o in c.offered if o.bare} == entry.BARE


WORDS = ["Ann", "what's", "l’été", "x=y", "R&D", "<b>", "1,5", "日本", "🦉", "why?", "a.io", "--"]
values = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)


@seeded
@given(st.data())
def test_any_options_survive_any_way_of_typing_them(data):
    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    def quoted(value):
        return one_of('"{}"', "“{}”", '“{}"', "‘{}’").format(value)

    command = one_of(*TYPED)
    unkeyed = [option.name for option in in_order(command)]
    keyed = [o.name for o in command.offered if o.name not in unkeyed and o.kind is not Kind.FILE]
    keyed = [name for name in keyed if one_of(True, False)]
    options = {name: data.draw(values) for name in unkeyed + keyed}

    parts = [quoted(options[name]) for name in unkeyed[:-1]]
    parts += [one_of(options[name], quoted(options[name])) for name in unkeyed[-1:]]
    for name in keyed:
        parts.insert(one_of(0, len(parts)), f"{one_of(name, name.upper())}={quoted(options[name])}")
    line = " ".join([one_of(command.name, command.name.upper()), *parts])

    assert read(line.replace(" ", one_of(" ", "  ", "\u00a0"))) == (command.name, options)


@seeded
@given(
    st.sampled_from(TYPED),
    st.lists(st.sampled_from([*"\"“”'‘’= \n\\a", "council=", "name=", "ſearch="])).map("".join),
)
def test_no_line_fails_without_a_message(command, rest):
    try:
        _, options = read(f"{command.name} {rest}")
    except CouncilError as error:
        assert error.code in {"UNCLOSED_QUOTE", "DUPLICATE_OPTION", "UNKNOWN_OPTION"}  # noqa: PT017
    else:
        assert options.keys() <= {option.name for option in command.offered}


@pytest.mark.parametrize(
    "line",
    [
        "edit Mary Ann perspective=cost of delay weight=2",
        'edit "Mary Ann" weight=2 perspective=cost of delay',
        'edit weight=2 Mary Ann perspective="cost of delay"',
    ],
)
def test_where_nothing_is_required_a_value_runs_to_the_next_key(line):
    wanted = {"member": "Mary Ann", "perspective": "cost of delay", "weight": "2"}

    assert read(line) == ("edit", wanted)
