"""How many members must answer."""

from collections import defaultdict
from collections.abc import Mapping

from council_core.text import listed


def quorum(members: int) -> int:
    """Two or half, whichever is more. A council of one needs its one."""
    return min(members, max(2, -(-members // 2)))


def no_quorum(answered: int, members: int, absent: Mapping[str, str]) -> str:
    """`absent` gives each absent member's name, and why."""
    names = defaultdict(list)
    for name, reason in absent.items():
        names[reason].append(name)
    causes = " ".join(f"{listed(those)}: {reason}" for reason, those in names.items())
    count = f"{answered} of {members} members could answer, and at least {quorum(members)} must."
    return f"{count} {causes}".strip()
