"""Options have ids, which models choose among. No answer is counted by the words that it holds."""

import pytest

from council_core.debate.formats.deliberation.positions import options_named
from council_core.debate.formats.deliberation.templates import sides_of
from council_core.domain.debate.options import labelled, option_for
from council_core.presentation.messages.wording import CatalogueWording
from tests.room import transcript
from tests.scripts import SHIP, SPLIT, WAIT, held_by, hold_views, in_round, labels, verdict
from tests.standins.models import Failure


@pytest.mark.parametrize(
    "answers",
    [
        ("3", "−3"),
        ("2", "√2"),
        ("x > 5", "x < 5"),
        ("$500", "€500"),
        ("1", "1/2", "1 million", "1,000", "1.5", "1 - 2"),
        ("Ship", "Ship nothing", "Do not ship", "Ship? No."),
        ("C", "C++", "C#"),
    ],
)
def test_different_answers_stay_apart(answers):
    options = options_named(answers)

    assert tuple(option.label for option in options) == answers
    assert len({option.id for option in options}) == len(answers)


@pytest.mark.parametrize("answer", ["SHIP.", " ship ", "“Ship”"])
def test_a_label_is_known_whatever_its_case_and_punctuation(answer):
    assert labelled(answer, options_named(["Wait", "Ship"])).label == "Ship"


@pytest.mark.parametrize("review_fails", [True, False])
@pytest.mark.parametrize(
    "against", ["We shouldn't ship on Friday", "Nicht am Freitag ausliefern", f"{SHIP}: no"]
)
async def test_an_answer_against_an_option_is_not_counted_for_it(
    board, model, against, review_fails
):
    model.on("turn", member="Carol", always=True).answer(answer=against)
    if review_fails:
        model.on("review", always=True).fail(Failure.BAD_KEY)
    debate = await board.decide(rounds=1)

    for each in debate.rounds:
        assert held_by(debate, each.review) == {"alice": SHIP, "bob": SHIP, "carol": against}


async def test_a_member_names_its_option_by_letter_in_any_words(board, model):
    model.on("turn", member="Bob", when=in_round(2)).answer(
        answer="Lieber eine Woche warten", option="B", changed_by="Nobody is on call."
    )
    debate = await board.decide(rounds=1)

    assert held_by(debate, debate.review)["bob"] == WAIT
    assert labels(debate) == (SHIP, WAIT)
    assert "What changed my mind" in transcript(debate)


@pytest.mark.parametrize("choice", [f"B: {WAIT}", "B", "b.", WAIT])
async def test_a_ballot_names_an_option_by_its_letter_or_its_label(board, model, choice):
    model.on("ballot", always=True).answer(choice=choice)
    debate = await board.decide(rounds=0)

    offered = model.calls_for("ballot")[0].schema["properties"]["choice"]["enum"]
    assert offered == [f"A: {SHIP}", f"B: {WAIT}", "abstain"]
    assert (verdict(debate), debate.brief.tally.aligned) == (WAIT, 3)


@pytest.mark.parametrize(("option", "meant"), [("other", WAIT), ("A", SHIP)])
async def test_a_bare_letter_for_an_answer_is_shown_as_its_option(board, model, option, meant):
    model.on("turn", member="Carol", when=in_round(2), always=True).answer(
        answer="B", option=option
    )
    debate = await board.decide(rounds=1)

    assert debate.latest_turns["carol"].answer == meant
    assert labels(debate) == (SHIP, WAIT)


async def test_a_label_that_is_itself_a_letter_is_taken_as_a_label(board, model):
    hold_views(model, {"Alice": "B", "Bob": "B", "Carol": "A"})
    model.on("frame").answer(options=["B", "A"])

    assert verdict(await board.decide(rounds=0)) == "B"


@pytest.mark.parametrize(("carols", "label"), [(38, "Buy 38"), (45, "Buy 35 to 45")])
async def test_a_range_gives_way_to_the_figure_that_all_its_holders_name(
    board, model, carols, label
):
    model.on("frame").answer(options=["Buy 35 to 45", "Rent"])
    model.on("turn", member="Carol").answer(answer=f"Buy {carols} servers")
    model.on("turn", always=True).answer(answer="Buy 38 servers")
    sharper = {"id": "A", "label": "Buy 38", "members": ["[MB1]", "[MB2]", "[MB3]"]}
    model.on("review").answer(options=[sharper, {"id": "B", "label": "Rent", "members": []}])

    assert labels(await board.decide(rounds=0)) == (label, "Rent")


async def test_a_lone_option_in_new_words_is_set_against_its_opposite(board, model):
    hold_views(model, dict.fromkeys(SPLIT, "Release now"))

    assert labels(await board.decide(rounds=0)) == ("Release now", "Not “Release now”")


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("Postgres or MySQL?", ("Postgres", "MySQL")),
        ("Should we rent or buy?", ("Rent", "Buy")),
        ("Should we ship or not?", ("Go ahead", "Do not go ahead")),
    ],
)
def test_templates_find_the_two_sides_of_a_question(question, options):
    assert sides_of(CatalogueWording(), question) == options


def test_an_option_that_was_never_stored_gives_no_later_one_a_taken_id():
    known = list(options_named([SHIP, WAIT]))
    dropped, kept = option_for("Ship on Monday", known), option_for("Cancel it", known)
    known.remove(dropped)

    assert option_for("Ask the customer", known).id != kept.id
