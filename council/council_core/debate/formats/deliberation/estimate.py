"""What a debate is likely to cost, before it is run."""

from collections.abc import Sequence

from council_core.domain.usage import Usage
from council_core.ports.models import Models
from council_core.services.model_calls.charges import priced

# Tokens, from the prompts' sizes and the lengths that they ask for.
_INSTRUCTIONS = 850
_TURN_AS_READ = 190
_TURN, _REVIEW, _BALLOT, _BRIEF = 260, 300, 80, 450


def estimate(
    models: Models, members: Sequence[str], officer: str, *, rounds: int, characters: int
) -> Usage:
    """Returns the likely usage of this many rounds with their reviews, a ballot and a brief.

    `members` are the members' models, and `characters` the length of the question and evidence.
    """
    read = _INSTRUCTIONS + characters // 4 + _TURN_AS_READ * len(members)
    calls = [(model, _TURN) for model in members] * rounds + [(officer, _REVIEW)] * rounds
    calls += [*((model, _BALLOT) for model in members), (officer, _BRIEF)]
    return sum((priced(models.profile(model), read, written) for model, written in calls), Usage())
