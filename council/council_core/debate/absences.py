"""The events by which any format records that members could not answer."""

from collections.abc import Iterable

from council_core.domain.debate import events as ev
from council_core.domain.debate.results.quorum import no_quorum
from council_core.domain.debate.state import Debate
from council_core.ports.models import ModelFailed


def absence(member: str, failure: ModelFailed) -> ev.MemberAbsent:
    return ev.MemberAbsent(member=member, cause=failure.cause, reason=failure.reason)


def too_few(debate: Debate, answered: int, absences: Iterable[ev.MemberAbsent]) -> ev.Failed:
    absent = {debate.seat(each.member).name: each.reason for each in absences}
    return ev.Failed(reason=no_quorum(answered, len(debate.seats), absent))
