import pytest

from council_core.domain.councils.tally import Vote
from council_core.domain.debate.values import Ballot
from council_core.domain.erasure.quotes import Redactor
from council_core.reasons import Reason


@pytest.mark.parametrize(
    ("deleted", "said", "left"),
    [
        ("the login is hunter2, go", "With Hunter2 we can go.", "With […] we can go."),
        ("it is p@ss_word now", r"Try **p@ss\_word** first.", "Try **[…]** first."),
        ("the word is swordfish", "Ben said swordfish.", "Ben said […]."),
        ("tiger", "Ben said tiger.", "Ben said […]."),
        ("use key=abc123 for it", "Is abc123 safe?", "Is […] safe?"),
        ("Tom was let go last May", '"Tom was let go", says E1.', '"[…]", says E1.'),
        ("she earns 118,000 now", "At 118,000 or 2,000.", "At […] or 2,000."),
        ("田中さんは来月退職します", "田中さんは来月退職するので", "[…]するので"),
        ("Tom was let go last May", "We may let it go.", "We may let it go."),
        ("the migration is off for now", "The migration pays.", "The migration pays."),
    ],
)
def test_quotes_go_and_other_uses_of_their_words_stay(deleted, said, left):
    redactor = Redactor()
    redactor.keep(["Should we start the migration?"])
    redactor.erase([deleted])

    assert redactor.redact(said) == left


def test_words_cannot_be_deleted_to_damage_a_log():
    redactor = Redactor()
    redactor.erase(["CAVEAT.left_out", "questions", "gpt-4o"])
    reason = Reason.of("CAVEAT.left_out", questions="Some questions")
    ballot = Ballot(vote=Vote(voter="gpt-4o", choice=None), reason="Ask gpt-4o.")

    assert redactor.redact(reason) == Reason.of("CAVEAT.left_out", questions="Some […]")
    assert redactor.redact(ballot, {"gpt-4o"}) == Ballot(vote=ballot.vote, reason="Ask […].")
