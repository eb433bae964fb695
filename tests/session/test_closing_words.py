import pytest

from holdover.session.closing_words import announced_steps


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


def test_resuming_gives_the_request_that_a_last_short_answer_belongs_to(sandbox):
    session = sandbox.session()
    session.prompt("The invoice total is wrong; mend prices.py")
    session.edit("prices.py")
    session.stop("Mended.")
    session.prompt("Now add a discount parameter to total()")
    session.stop("Should it apply before tax?")
    session.prompt("Yes, before tax")
    session.stop("Understood.")
    session.end()
    text = sandbox.run("handoff", "resume").stdout
    assert text.index("add a discount parameter") < text.index("- Yes, before tax")
