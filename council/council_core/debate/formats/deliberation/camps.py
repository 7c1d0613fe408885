"""Who really holds what. A position held without conviction makes no camp."""

from collections.abc import Mapping
from statistics import mean

from council_core.debate.formats.deliberation.positions import takes_a_side
from council_core.domain.debate.options import most_held
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Review
from council_core.text import gist

LEAST_CONVICTION = 0.4
"""A member that is less sure than this is trying a view out, as a devil's advocate does."""
CONFIDENT = 0.65
"""How sure members who agree must be, on average, for one challenge to be debate enough."""


def confidences(debate: Debate) -> dict[str, float]:
    return {member: turn.confidence for member, turn in debate.latest_turns.items()}


def convinced(positions: Mapping[str, str], confidence: Mapping[str, float]) -> dict[str, str]:
    """Returns the positions that are held with conviction, or all of them if none is."""
    firm = {m: held for m, held in positions.items() if confidence.get(m, 0) >= LEAST_CONVICTION}
    return firm or dict(positions)


def leanings(debate: Debate) -> dict[str, str]:
    """Returns the label of what each convinced member holds.

    Until the moderator has grouped the openings, they count only if most use the very same words.
    """
    if review := debate.review:
        held = {member: debate.label(option) for member, option in review.positions.items()}
        return convinced(held, confidences(debate))
    if not debate.rounds or debate.latest_round.thinking:
        return {}
    answers = {
        m: turn.answer for m, turn in debate.latest_turns.items() if takes_a_side(turn.answer)
    }
    first_worded = {gist(answer): answer for answer in reversed(answers.values())}
    held = convinced({m: first_worded[gist(a)] for m, a in answers.items()}, confidences(debate))
    return held if 2 * most_held(held)[1] > len(debate.latest_turns) else {}


def agree(debate: Debate, review: Review) -> bool:
    """Whether there is one camp, which holds most members, and nobody is undecided."""
    camp = convinced(review.positions, confidences(debate))
    return _is_only_camp(debate, camp) and debate.latest_turns.keys() <= review.positions.keys()


def agree_with_confidence(debate: Debate, review: Review) -> bool:
    confidence = confidences(debate)
    camp = convinced(review.positions, confidence)
    return _is_only_camp(debate, camp) and mean(confidence[m] for m in camp) >= CONFIDENT


def _is_only_camp(debate: Debate, camp: Mapping[str, str]) -> bool:
    return len(set(camp.values())) == 1 and 2 * len(camp) > len(debate.latest_turns)
