import json
from pathlib import Path

import pytest

from council_core.commands import COMMANDS


def test_commands_take_what_people_would_type(council):
    council("create", "Review Board", "System", "design", "--voting", "weighted")
    council("create", "Other", "Lunch")
    council("use", "review", "board")
    council("add", "Alice", "Devil's Advocate", "data", "engineering", "--weight", "1.5")

    shown = council("show", "Review Board")

    assert shown.status == 0
    assert "System design" in shown.out
    assert "weight 1.5): data engineering" in shown.out
    assert council("show", "--council", "Review Board").out == shown.out
    assert "Saved" in council("role", "Data Steward", "Ask who owns it.").out
    assert "Ask who owns it." in council("role", "Data Steward").out


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["create"], "MISSING_NAME"),
        (["create", "Board", " "], "MISSING_TOPIC"),
        (["create", "Board", "Plans", "--voting", "dice"], "INVALID_VOTING_METHOD"),
        (["add", "Al", "critic", "cost", "--weight", "-1"], "INVALID_WEIGHT"),
        (["add", "Al", "critic", "cost", "--wieght", "1"], "UNKNOWN_OPTION"),
        (["add", "Al", "critic", "cost", "weight=2"], "INVALID_USAGE"),
        (["deliberate", "Ship it?", "rounds=0"], "INVALID_USAGE"),
        (["deliberate"], "MISSING_QUESTION"),
        (["deliberate", "Ship it?", "--rounds", "many"], "INVALID_ROUNDS"),
        (["deliberate", "Ship it?", "--file", "missing.pdf"], "FILE_NOT_FOUND"),
        (["deliberate", "Ship it?", "--file", "a.pdf", "--file", "b.pdf"], "INVALID_USAGE"),
        (["learn", "missing report.pdf"], "FILE_NOT_FOUND"),
        (["evidence", "missing.csv"], "FILE_NOT_FOUND"),
        (["evidence", "~40%"], "DEBATE_NOT_FOUND"),
        (["evidence", "It is in notes.txt"], "DEBATE_NOT_FOUND"),
        (["learn", "."], "INVALID_FILE"),
        (["show", "Nobody"], "COUNCIL_NOT_FOUND"),
        (["stop"], "DEBATE_NOT_FOUND"),
        (["delibrate"], "UNKNOWN_COMMAND"),
        (["cast", "x", "approve"], "UNKNOWN_COMMAND"),
    ],
)
def test_a_mistake_gets_its_code_on_standard_error(council, arguments, code):
    ran = council(*arguments)

    assert (ran.code, ran.out) == (code, "")


@pytest.mark.parametrize("question", [["Should we ship?"], ["Should", "we", "ship?"]])
def test_a_question_with_no_command_is_pointed_to_deliberate(council, question):
    said = council(*question).err

    assert "put `deliberate` before it" in said
    assert "Did you mean" not in said


def test_a_format_alone_exports_the_latest_debate(council):
    council("deliberate", "Allow", "rounds=2?", "--rounds", "0")

    assert json.loads(council("export", "json").out)["question"] == "Allow rounds=2?"


def test_every_command_explains_itself(council):
    for command in filter(lambda each: each.listed, COMMANDS.values()):
        shown = council(command.name, "--help").out
        for option in command.options:
            assert option.name.upper() in shown or f"--{option.name}" in shown
    assert "Usage: council backup" in council("help", "backup").out


def test_delete_needs_a_yes(council):
    council("create", "Board", "Plans")
    council("create", "Other", "Plans")

    for answer in ("", "n\n"):
        refused = council("delete", "Board", stdin=answer)
        assert refused.code == "NOT_CONFIRMED"
        assert "--yes" in refused.err
    assert "Deleted Board" in council("delete", "Board", stdin="y\r\n").out
    assert "Deleted Other" in council("delete", "Other", "--yes").out


def test_learn_tells_files_from_notes(council):
    Path("q3 plan.txt").write_text("Hire two engineers.")
    Path("runway").write_text("It ends in March.")

    files = council("learn", "q3 plan.txt", "runway").out

    assert "Learned q3 plan.txt" in files
    assert "Learned runway" in files
    assert "Learned Note: Sales rose 3.5%" in council("learn", "Sales", "rose", "3.5%").out


def test_a_debate_is_found_and_exported_alone(council):
    debate = council("deliberate", "Split the “monolith”?", "--json").lines[0]["debateId"]

    exported = council("export", debate, "--format", "json")

    assert json.loads(exported.out)["question"] == "Split the “monolith”?"
    assert debate in council("history", "monolith").out


def test_piped_lines_are_weighed_by_even_the_quickest_debate(council):
    piped = "\ufeffThe load test failed\r\n\r\n// brb\r\nNo newline at the end"

    ran = council("deliberate", "Ship on Friday?", "--json", "--rounds", "0", stdin=piped)

    kinds = [event["type"] for event in ran.lines]
    added = [event["text"] for event in ran.lines if event["type"] == "evidence:added"]
    assert added == ["The load test failed", "No newline at the end"]
    assert "evidence:added" not in kinds[kinds.index("agent:turn") :]
    assert (ran.status, ran.lines[-1]["state"]) == (0, "COMPLETE")


def test_a_refused_line_is_reported_and_the_rest_are_taken(council):
    ran = council("deliberate", "Ship on Friday?", stdin=f"{'x' * 40_001}\nIt is late\n")

    assert ran.code == "TEXT_TOO_LONG"
    assert "E1 from Operator: It is late" in ran.out
    assert "Recommendation" in ran.out


def test_errors_are_json_for_programs(council):
    [error] = council("deliberate", "--json").lines

    assert (error["type"], error["error"]) == ("error", "MISSING_QUESTION")


def test_evidence_shows_the_debate_that_it_reopens_and_reports_a_bad_file(council):
    council("deliberate", "Ship on Friday?", "--rounds", "0")
    Path("load.pdf").write_bytes(b"")

    ran = council("evidence", "The test failed", "--file", "load.pdf")

    assert ran.code == "NOT_READ"
    assert "load.pdf" in ran.err
    assert "Reopened by Operator" in ran.out
    assert ran.out.count("Recommendation:") == 1


def test_a_quick_answer_is_printed_whole(council, tmp_path):
    (tmp_path / "menu.txt").write_text("Tea sells best.")

    ran = council("quick", "Tea or coffee?", "--file", "menu.txt")

    assert ran.status == 0
    assert "Demonstration made from templates" in ran.out
    assert "Quick answer" in ran.out


def test_answers_and_errors_are_in_the_configured_language(council):
    council("config", "--language", "en-XA")

    assert "Ñó çóúñçíľš ýéţ" in council("list").out
    assert "COUNCIL_NOT_FOUND: Ţĥéŕé íš ñó" in council("show").err
