import pytest

from benchmarks.stress import Stress

pytestmark = pytest.mark.slow


def test_no_acknowledged_write_is_lost_while_processes_are_killed(sandbox):
    sandbox.run("install", "--host", "claude-code")
    stress = Stress(sandbox, seed=1)
    stress.run(kills=30)
    assert stress.failures == []
    assert all(stress.acknowledged.values())
    assert stress.warm_share() > 0
    assert stress.lost() == []
