"""The short form of `python -m benchmarks.faults`."""

import pytest

from tests.faults.checks import complaints
from tests.faults.run import fault_run


@pytest.mark.timeout(400)
async def test_a_kill_and_random_faults_lose_double_and_strand_nothing(tmp_path):
    outcome = await fault_run(tmp_path, seed=1, debates=12, at_once=12, kills=1)

    assert complaints(outcome.records) == {}
    assert len(outcome.records) >= 12
    assert len(outcome.restarts) == 1
    assert any(fact.while_down for each in outcome.records for fact in each.case.facts)
    assert {r.asks for each in outcome.records for r in each.case.remarks} == {True, False}
    assert outcome.faults.total() > 10
