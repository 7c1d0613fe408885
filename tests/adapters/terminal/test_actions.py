import json

import pytest

from council_adapters.terminal.actions import Splitter
from council_core.errors import CouncilError

GOOD = {"action": "list_councils"}
LINE = json.dumps(GOOD)
MEMBER = {"action": "add_member", "member": {"name": "Al {", "weight": 2}}


def split(text, *, last=True):
    values = Splitter().feed(text.split("\n"), last=last)
    return [each.code if isinstance(each, CouncilError) else each for each in values]


@pytest.mark.parametrize("indent", [None, 0, 2, "\t"])
def test_an_object_may_be_spread_over_lines(indent):
    text = json.dumps(MEMBER, indent=indent)

    assert split(f"{text}\n\n{text}", last=False) == [MEMBER, MEMBER]


@pytest.mark.parametrize(
    "broken",
    [
        "hello",
        "{",
        '{"action":',
        '{"action": "vote"',
        '{"action": "vo',
        '{"action": "vote",}',
        "{'action': 'vote'}",
        f"{LINE} and more",
        '{\n  "action": vote,\n  "member": {\n    "name": "Al"\n  }\n}',
        '{\n  "action": "vote",\n  "member": {\n    "name": "Al"\n}',
        pytest.param("[" * 100_000, id="deep and open"),
        pytest.param("[" * 500 + "]" * 500, id="deep"),
        pytest.param(json.dumps({"name": "x" * 1_000_000}), id="long"),
    ],
)
def test_broken_json_gets_one_error_and_the_next_is_answered_without_waiting(broken):
    assert split(f"{broken}\n{LINE}", last=False) == ["INVALID_JSON", GOOD]
    assert split(f"{broken}\n{json.dumps(GOOD, indent=2)}") == ["INVALID_JSON", GOOD]
    assert split(broken) == ["INVALID_JSON"]


def test_no_part_of_an_array_is_done():
    assert split(f"[\n{LINE},\n{LINE}\n]") == [[GOOD, GOOD]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_windows_files_are_read(council, encoding):
    create = '{"action": "create_council", "name": "Café", "topic": "Menus"}\r\n'

    ran = council("action", stdin=(create + LINE).encode(encoding))

    assert ran.status == 0
    assert ran.lines[1]["metadata"]["councils"][0]["name"] == "Café"


def test_each_bad_line_gets_its_code_and_the_exit_is_a_failure(council):
    [made] = council("action", stdin='{"action":"create_council","name":"A","topic":"B"}').lines
    member = {"name": "Al", "role": "critic", "perspective": "cost", "weight": float("nan")}
    add = json.dumps(MEMBER | {"councilId": made["metadata"]["councilId"], "member": member})
    latin = '{"action":"create_council","name":"Café","topic":"B"}'
    lines = [add, add.replace("NaN", "9" * 5000), latin, "[]", "null", LINE]

    ran = council("action", stdin="\n".join(lines).encode("latin-1"))

    codes = [each["metadata"].get("error") for each in ran.lines]
    assert codes == [*["INVALID_WEIGHT"] * 2, "INVALID_JSON", *["MISSING_ACTION"] * 2, None]
    assert (ran.status, ran.lines[-1]["metadata"]["count"]) == (1, 1)
