import pytest

from council_adapters.evaluation import files
from council_adapters.evaluation.files import BadEvaluationFile, answer_key
from council_adapters.evaluation.live.questions import holds_questions, read_questions
from council_adapters.evaluation.recorded.answers import read_recorded
from council_core.presentation.messages import explain
from tests.refusals import refused

HEADER = "question_id,model,gold,answer,confidence\n"
LONG = HEADER + "1,a,B,B,0.85\n1,b,B,C,0.07\n2,a,A,A,1\n2,b,A,,\n"


@pytest.fixture
def save(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "data.txt"
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return path

    return save


def cast(recorded):
    return [
        (each.id, each.case.truth, vote.model, vote.choice, vote.confidence)
        for each in recorded.questions
        for vote in each.case.votes
        if vote.choice is not None
    ]


@pytest.mark.parametrize(
    "text",
    [
        LONG,
        "\ufeff" + LONG.replace("\n", "\r\n"),
        LONG.replace(",", ";").replace(".", ","),
        LONG.replace(",", "\t"),
        "Results, March\n\n" + LONG.replace("\n", "\n,,,,\n\n"),
        LONG.replace("0.85", "85%").replace("0.07", "7 %").replace("A,1", "A,100%"),
        LONG.replace("0.85", "85").replace("0.07", "7").replace("A,1", "A,100"),
        LONG.replace("2,b,A,,", "2,b,A,NA,NA").replace("2,a", HEADER + "2,a"),
        LONG.replace("2,b,A,,\n", "").replace("1,b,B", "1,b,"),
        "ANSWER,Confidence (%),Gold,Model,Question ID\nb,85,B,a,1\n(C),7,b,b,1\nA,100,a,A,2\n",
    ],
)
def test_the_same_answers_read_the_same_however_they_were_saved(save, text):
    assert cast(read_recorded(save(text))) == [
        ("1", "b", "a", "b", 0.85),
        ("1", "b", "b", "c", 0.07),
        ("2", "a", "a", "a", 1),
    ]


def test_a_wide_file_keeps_models_apart_from_other_columns(save):
    text = "question_id,category,n_options,level,gold,m1,m2\n7,Law,4,hard,A,A,D\n8,art,4,easy,B,B\n"
    recorded = read_recorded(save(text, "utf-16"))
    assert cast(recorded) == [
        ("7", "a", "m1", "a", 1),
        ("7", "a", "m2", "d", 1),
        ("8", "b", "m1", "b", 1),
    ]
    assert [case.subject for case in recorded.cases] == ["law", "art"]
    assert list(map(explain, recorded.notes)) == [
        "Columns that were not read as models: n_options, level."
    ]


def test_a_set_is_part_of_the_id(save):
    recorded = read_recorded(save("set,question_id,model,gold,answer\nx,1,a,A,A\ny,1,a,B,A\n"))
    assert [(case.subject, case.truth) for case in recorded.cases] == [("x", "a"), ("y", "b")]


@pytest.mark.parametrize("spelling", ["LOGIC", "logic.", "ｌｏｇｉｃ"])
def test_a_sets_spelling_does_not_split_its_questions(save, spelling):
    text = f"set,question_id,model,gold,answer\nlogic,1,a,A,A\n{spelling},1,b,A,B\n"
    (question,) = read_recorded(save(text)).questions
    assert (question.set, len(question.case.votes)) == ("logic", 2)


def test_totals_and_spreadsheet_errors_are_not_answers(save):
    text = "question_id,gold,m1,m2\n1,1.2E+03,1200,#DIV/0!\n2,5,5,7\nTotal,1205,1205,7\n"
    recorded = read_recorded(save(text))
    assert cast(recorded) == [
        ("1", "1200", "m1", "1200", 1),
        ("2", "5", "m1", "5", 1),
        ("2", "5", "m2", "7", 1),
    ]
    assert list(map(explain, recorded.notes)) == ["Line 4, a row of totals, was left out."]


def test_an_answer_without_confidence_takes_its_models_average(save):
    recorded = read_recorded(save(HEADER + "1,a,A,A,0.5\n2,a,A,A,\n2,b,A,A,0.9\n"))
    assert recorded.cases[1].votes[0].confidence == 0.5
    assert "average" in explain(recorded.notes[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (HEADER, "no answers"),
        ("\nquestion_id,model,answer\n1,a,B\n", "line 2: there is no gold column"),
        ("question_id,gold,answer\n1,A,B\n", "line 1: there is no model column"),
        ("question_id,gold,m,M\n1,A,B,C\n", 'two columns are named "M"'),
        ("question_id,gold\n1,A\n", "no column holds answers"),
        (LONG + "\n1,A,B,D,1\n", 'line 7: duplicate row: question "1" for "a" is also on line 2'),
        ("question_id,gold,m\n1,A,B\n1,A,B\n", "line 3: duplicate row"),
        (LONG + "1,c,D,D,1\n", 'line 6: question "1" has gold "D" here and "B" on line 2'),
        (LONG + ",c,D,D,1\n", "line 6: question_id is empty"),
        (LONG + "3,c,D,D,0,5\n", "line 6: this row has more cells"),
        (LONG + '3,c,D,"D,1\n4,c,D,D,1\n', "line 6: a quote opens"),
        (LONG + "3,c,D,D,high\n", 'line 6: "high" is not a confidence'),
        (LONG + "3,c,D,D,-0.1\n", "not a confidence"),
        (LONG + "3,c,D,D,101%\n", "not a confidence"),
        (LONG + "3,c,D,D,90\n", "line 6: confidence 90 is on another scale"),
        (HEADER + "1,a,A,A,4\n", "out of 5, 10 or 100"),
        (b"\x01\x02\x03\xff" * 50, "not text"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_line(save, text, message):
    with refused(kind=BadEvaluationFile, match=message):
        read_recorded(save(text))


def test_a_missing_or_oversized_file_is_named(tmp_path, save, monkeypatch):
    with refused(kind=BadEvaluationFile, match=r"gone\.csv: .* Check the path"):
        read_recorded(tmp_path / "gone.csv")
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with refused(kind=BadEvaluationFile, match="it is over"):
        read_recorded(save(LONG))


def test_answers_match_by_meaning_and_no_further():
    same = [("$1,000.00", "1000"), ("(B)", "b."), ("TRUE", "True"), ("−.50", "-0.5"), ("-0", "0")]
    same += [("1.85E+01", "18.5"), ("1 200", "1200"), ("１２", "12")]
    different = [("10", "1"), ("-5", "5"), ("1,5", "15"), ("0,125", "125"), ("-", "0")]
    different += [("2²", "22"), ("1 2", "12")]
    assert [pair for pair in same if answer_key(pair[0]) != answer_key(pair[1])] == []
    assert [pair for pair in different if answer_key(pair[0]) == answer_key(pair[1])] == []


QUESTIONS = (
    '{"question": "Eggs?", "answer": "9 * 2\\n#### 2,125"}\n\n{"Question": "Sum?", "ANSWER": 0}'
)


@pytest.mark.parametrize(
    "text",
    [
        QUESTIONS,
        "\ufeff" + QUESTIONS,
        QUESTIONS.replace("\n\n", "\n// easy\n"),
        "[" + QUESTIONS.replace("}\n", "},\n") + "]",
    ],
)
def test_questions_keep_only_the_final_answer(save, text):
    first, second = read_questions(save(text))
    assert (first.text, first.answer, second.answer, second.line) == ("Eggs?", "2,125", "0", 3)
    assert [first.accepts(each) for each in ("$2125", "2", None)] == [True, False, False]
    assert holds_questions(save(text))
    assert not holds_questions(save(LONG))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "no questions"),
        (QUESTIONS + '\n{"question": "Cut', "line 4: this is not a whole JSON object"),
        (QUESTIONS + '\n{"question": "Why?", "answer": null}', 'line 4: .* for "answer"'),
        (QUESTIONS + '\n{"question": "Sum?", "answer": 1}', "line 4: .* also on line 3"),
    ],
)
def test_a_bad_question_is_named_with_its_line(save, text, message):
    with refused(kind=BadEvaluationFile, match=message):
        read_questions(save(text))
