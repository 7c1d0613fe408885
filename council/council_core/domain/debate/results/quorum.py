"""How many members must answer."""

from collections.abc import Mapping

from council_core.reasons import Reason


def quorum(members: int) -> int:
    """Returns how many must answer: two or half, whichever is more, or a lone member."""
    return min(members, max(2, -(-members // 2)))


def no_quorum(answered: int, members: int, absent: Mapping[str, Reason]) -> Reason:
    """Returns why too few could answer. `absent` gives each absent member's name, and why."""
    reasons = dict.fromkeys(absent.values())
    causes = [
        Reason.of("ABSENT.group", names=[n for n in absent if absent[n] == each], reason=each)
        for each in reasons
    ]
    return Reason.of(
        "NO_QUORUM", answered=answered, members=members, needed=quorum(members), causes=causes
    )
