"""What a tally of options comes to, as a reason that can be put into words."""

from council_core.domain.councils.tally import Result, Tally
from council_core.domain.debate.options import DebateOption
from council_core.reasons import VERBATIM, Reason


def verdict(tally: Tally) -> Reason:
    """Returns the verdict of a tally whose options are given by their labels."""
    if tally.winner is not None:
        return Reason.of(VERBATIM, text=tally.winner)
    if tally.result is Result.TIED:
        options = [Reason.of("QUOTED", text=label) for label in tally.leaders]
        return Reason.of("VERDICT.tied", options=options)
    if not tally.voters:
        return Reason.of("VERDICT.all_abstained")
    return Reason.of("VERDICT.not_unanimous") if tally.leaders else Reason.of("VERDICT.no_weight")


def choice_of(option: DebateOption | None) -> Reason:
    """Returns what was chosen or proved right. It equals the verdict if that is the same option."""
    return Reason.of(VERBATIM, text=option.label) if option else Reason.of("OUTCOME.none")
