import pytest

from holdover.journal.events import PROMPT, Event
from holdover.journal.pauses import Pauses
from holdover.journal.recorder import Recorder
from holdover.journal.threads import open_thread
from holdover.session.state import WorkingState

OTHER_WORK = [f"Now look at screen number {number}." for number in range(6)]


@pytest.fixture
def standing(workspace):
    def after(*messages):
        thread = open_thread(workspace.db, "claude-code", "session")
        recorder = Recorder(thread, Pauses(workspace.home, workspace.project_id, "session"))
        for number, text in enumerate(["Modernise the shop.", *messages]):
            recorder.add(Event(PROMPT, text, key=str(number)), number)
        return [one.text for one in WorkingState(thread).standing_instructions]

    return after


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("Always use tabs for indentation.", "Forget what I said about tabs."),
        ("Always use tabs for indentation.", "Don't use tabs anymore."),
        ("Always run the linter.", "You don't need to run the linter anymore."),
        ("Always run the linter.", "scratch that"),
        ("Never push without asking.", "You can now push."),
        ("Never edit the vendored code.", "It's fine to patch the vendored code."),
        ("Never use emojis in commit messages.", "I changed my mind about emojis."),
        ("Don't commit yet.", "ok, commit it"),
        ("Fix the form, but don't push.", "Looks good. Push"),
        ("Don't merge until I say so.", "go ahead and merge"),
    ],
)
def test_an_instruction_can_be_taken_back(standing, rule, later):
    assert rule in standing(rule)
    assert rule not in standing(rule, later)


@pytest.mark.parametrize(
    ("rule", "later"),
    [
        ("Always run the tests.", "The tests don't run anymore."),
        ("Always run the tests.", "After all tests pass, tidy up."),
        ("Always run the tests.", "Forget about the tests for now."),
        ("Always run the tests.", "Never run the tests in parallel."),
        ("Never edit the vendored code.", "Feel free to edit the README."),
        ("Never use emojis in commit messages.", "Feel free to commit."),
        ("Always sign each commit.", "Never mind the commit, read the log."),
        ("Never push without asking.", "push it"),
        ("Don't commit yet.", "What is in the last commit?"),
        ("Don't commit yet.", "Now show me the commit before it."),
        ("请改缓存，不要改数据库。", "请改缓存的名字"),
        ("Fix the form, but don't push.", "Fix the form again."),
        ("Don't change the schema.", "Change the button's colour."),
    ],
)
def test_a_remark_on_the_same_subject_takes_nothing_back(standing, rule, later):
    assert rule in standing(rule, "Read the ticket.", later)


def test_a_limit_set_for_one_task_lapses_with_it_but_a_rule_does_not(standing):
    kept = ["Don't add comments.", "Don't push.", "Never touch prod.db."]
    limits = ["Speed up the parser. Don't change the tests.", "Don't write any code yet."]
    limits += ["Fix the login but don't rename anything.", "请改缓存，不要改数据库。"]
    said = [kept[0], f"Fix the form. {kept[1]}", f"Add an index. {kept[2]}", *limits]
    assert standing(*said, *OTHER_WORK) == kept


def test_the_rules_inside_a_paste_are_not_the_users(standing):
    review = "The reviewer's notes follow.\nAlways check for nil.\n" + "A remark.\n" * 200
    assert standing(review + "Never force-push.") == ["Never force-push."]
