import pytest

from holdover.continuity.handoffs.closing import announced_steps


@pytest.mark.parametrize(
    ("answer", "steps"),
    [
        ("Understood. I will add the discount next.", ["I will add the discount next."]),
        ("That is in. We'll wire up the form next.", ["We'll wire up the form next."]),
        ("Done. I will be quicker next time.", []),
        ("Done. The cursor moves to the next row.", []),
    ],
)
def test_a_promise_that_ends_in_next_is_a_step(answer, steps):
    assert announced_steps(answer) == steps
