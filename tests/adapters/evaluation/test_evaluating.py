import csv
import io
import random
import sys

import pytest

from council_adapters.evaluation.recorded.answers import read_recorded
from council_adapters.evaluation.recorded.held_out import evaluate_recorded
from council_adapters.evaluation.recorded.predictions import decide_recorded
from council_adapters.evaluation.report import Contender, Report, build_report
from council_adapters.evaluation.report_files import markdown, write_report
from council_adapters.evaluation.scoring import accuracy, calibration, difference
from tests.refusals import refused


@pytest.fixture
def recorded(tmp_path):
    def recorded(rows, header="question_id,gold,sage,sheep,lamb"):
        path = tmp_path / "answers.csv"
        path.write_text("\n".join([header, *rows]), "utf-8")
        return read_recorded(path)

    return recorded


def sage_and_sheep(number):
    """The sage is always right. The other two agree, and are right on one question in four."""
    golds = random.Random(0).choices("ABCD", k=number)
    return [
        f"{at},{gold},{gold}" + f",{'E' if at % 4 else gold}" * 2 for at, gold in enumerate(golds)
    ]


def test_the_record_wins_where_counting_heads_loses(recorded):
    steps = []
    report = evaluate_recorded(recorded(sage_and_sheep(100)), progress=lambda *s: steps.append(s))
    assert [score.accuracy.value for score in report.scores] == [1, 0.25, 0.25, 1, 1, 0.25, 0.25]
    majority = next(each for each in report.comparisons if each.against == "Majority")
    assert (majority.turned_right, majority.turned_wrong) == (75, 0)
    assert (steps[0], steps[-1]) == ((0, 100), (100, 100))


def test_no_question_is_scored_by_a_record_that_saw_it(recorded):
    # Each question has models of its own, so only a leak could say which one to trust.
    rows = [f"{at},{name}{at},A,{name}" for at in range(20) for name in "AB"]
    report = evaluate_recorded(recorded(rows, "question_id,model,gold,answer"))
    assert report.scores[0].accuracy.value == 0.5
    assert report.scores[3].accuracy.value == 0


def test_the_order_of_rows_makes_no_difference(recorded):
    rows = sage_and_sheep(20)
    assert evaluate_recorded(recorded(rows)) == evaluate_recorded(recorded(rows[::-1]))


def test_too_little_to_do_is_explained(recorded):
    with refused(match="at least 2"):
        evaluate_recorded(recorded(sage_and_sheep(1)))
    with refused(match="nothing to decide"):
        decide_recorded(recorded(sage_and_sheep(3)))


def test_deciding_follows_the_record_and_is_safe_in_a_spreadsheet(recorded):
    open_rows = ["a,,B,C,C", "=b,,=1+1,,", "c,,-5,,", "d,,-2+3,,", "e,,,,"]
    printed = decide_recorded(recorded(sage_and_sheep(100) + open_rows))
    header, *rows = csv.reader(io.StringIO(printed))
    assert header == ["question_id", "answer", "confidence"]
    assert [row[:2] for row in rows] == [
        ["a", "B"],
        ["'=b", "'=1+1"],
        ["c", "-5"],
        ["d", "'-2+3"],
        ["e", ""],
    ]
    assert float(rows[0][2]) > 0.9
    assert float(rows[-1][2]) == 0


def test_deciding_with_no_gold_claims_no_chance_and_keeps_sets_apart(recorded):
    printed = decide_recorded(recorded(["x,1,,A,B,B", "y,1,,A,B,"], "set,question_id,gold,a,b,c"))
    assert printed == "question_id,answer,confidence,set\n1,B,,x\n1,A,,y\n"


def test_deciding_names_the_set_only_where_ids_repeat(recorded):
    printed = decide_recorded(recorded(["x,1,,A,B,B", "y,2,,A,B,"], "set,question_id,gold,a,b,c"))
    assert printed == "question_id,answer,confidence\n1,B,\n2,A,\n"


def test_statistics_match_worked_examples():
    wilson = accuracy([1] * 8 + [0] * 2)
    assert (wilson.low, wilson.high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    lead = difference([1] * 30 + [0] * 70, [0] * 30 + [1] * 10 + [0] * 60)
    assert (lead.value, lead.low, lead.high) == pytest.approx((0.2, 0.0775, 0.3147), abs=1e-3)
    assert difference([1, 1], [1, 1]).low < 0
    assert calibration([(1, 1), (0.9, 0), (0.2, 0), (0.2, 0)]).error == pytest.approx(0.325)


@pytest.fixture
def live_report():
    debate = Contender("Debate", [1, 1, 0], [(0.9, 1), (0.4, 0)], cost=0.25, seconds=61)
    return build_report("Live", debate, [Contender("$\\x$ | <b>", [1, 0, 0], is_member=True)])


def test_a_report_shows_cost_and_time_and_keeps_names_as_text(live_report):
    text = markdown(live_report)
    assert "| $0.2500 | 61.0 s |" in text
    assert r"| \$\\x\$ \| \<b\> alone | 33.3% |" in text
    assert "Tokens" not in text


def test_a_report_is_written_with_its_plots(live_report, tmp_path):
    pytest.importorskip("matplotlib")
    text = write_report(live_report, tmp_path / "out").read_text("utf-8")
    assert Report.model_validate_json((tmp_path / "out/report.json").read_bytes()) == live_report
    for plot in ("accuracy.png", "calibration.png"):
        assert f"({plot})" in text
        assert (tmp_path / "out" / plot).read_bytes().startswith(b"\x89PNG")


def test_without_matplotlib_the_figures_are_still_written(live_report, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    text = write_report(live_report, tmp_path).read_text("utf-8")
    assert "66.7%" in text
    assert "'.[eval]'" in text


def test_an_unwritable_folder_is_explained(live_report, tmp_path):
    (tmp_path / "file").touch()
    with refused(match="Choose another folder"):
        write_report(live_report, tmp_path / "file")
