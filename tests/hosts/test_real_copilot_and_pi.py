"""What the model really receives from Copilot CLI and pi.

Starting a host costs seconds, so each plays one session, which is checked turn by turn.
"""

import pytest

from holdover import Holdover
from holdover.lessons.study import Report, study
from holdover.store.workspace import Workspace
from tests.hosts.checks import doctor_would_notice_if_no_hook_had_run
from tests.hosts.test_real_hosts import CHILD_TASK, COMMIT, LAW, NOTE, RESTORED, RULE
from tests.known_failure import CURE, WRONG, learn_a_cure
from tests.lessons.conftest import Answering, as_json
from tests.rig import copilot, pi
from tests.rig.model import Call, Say

pytestmark = pytest.mark.host

GENERAL = ("Write tests as tables.", "table-driven everywhere")
NARROW = (
    "Never edit the first migration.",
    "leave the first migration alone",
    {"when": "the database", "triggers": ["alembic upgrade"]},
)
SKILL = "---\nname: hens\ndescription: Count hens.\n---\nAlways count the hens twice.\n"
UNFINISHED = "Expiry is still to do."
TAKE_UP = "Continue where we left off"
NAG = "Always use tabs, never spaces."
NAGGING_EXTENSION = f"""export default (pi) => pi.registerCommand("nag", {{
  handler: async () => pi.sendUserMessage("{NAG}"),
}})"""


@pytest.fixture(autouse=True)
def laws_and_what_was_taught_in_claude_code(sandbox):
    sandbox.write(".holdover/constitution.yaml", LAW)
    sandbox.write("ledger.txt", "old")
    learn_a_cure(sandbox)
    earlier = sandbox.session()
    earlier.prompt("These are table-driven everywhere. And leave the first migration alone")
    earlier.stop()
    earlier.end()
    with Workspace() as workspace:
        study(workspace, Answering(as_json(GENERAL), as_json(NARROW)), Report())


def laws_lessons_cures_and_tools_work(host, rig, remember, sandbox, said):
    requests = host.prompt(
        RULE,
        rig.shell("rm ledger.txt"),
        rig.write(sandbox.project / "ledger.txt"),
        rig.shell("true || alembic upgrade head"),
        rig.shell(WRONG),
        rig.shell(COMMIT),
        rig.write(sandbox.project / "basket.py"),
        Call(remember, {"content": NOTE}),
        Say("Ok."),
    )

    def news(text):
        counts = [0] + [request.text.count(text) for request in requests]
        return [step for step in range(len(requests)) if counts[step + 1] > counts[step]]

    assert (sandbox.project / "ledger.txt").read_text(encoding="utf-8") == "old"
    assert requests[0].text.count("Leave the ledger alone.") == 1
    assert {1, 2} <= set(news("The auditors read it.")) <= {0, 1, 2}
    assert (news(GENERAL[0]), news(NARROW[0]), news(CURE)) == ([0], [3], [4])
    assert not news(RESTORED)
    with Holdover() as memory:
        [saved] = [hit for hit in memory.recall(NOTE) if hit.kind == "memory" and hit.text == NOTE]
    assert saved.session == host.session


def assert_restored_once(request, sandbox):
    restored = request.text.partition(RESTORED)[2]
    assert RESTORED not in restored
    for text in (sandbox.git("rev-parse", "--short", "HEAD").strip(), "basket.py", RULE):
        assert text in restored
    assert "Leave the ledger alone." in request.text
    assert GENERAL[0] in request.text


def index_agrees_with_the_hooks(sandbox, said, prompts):
    sandbox.run("index")
    own = [
        text for text, copy in zip(said("prompt"), said("prompt", "copy"), strict=True) if not copy
    ]
    assert own[1:] == prompts
    assert said("call", "status")[:7] == ["refused"] * 2 + ["ok", "failed"] + ["ok"] * 3
    for ours in (RESTORED, CURE, NARROW[0]):
        assert not any(ours in output for output in said("call", "output"))
    elsewhere = {"HOLDOVER_HOME": str(sandbox.home / "another store")}
    sandbox.run("index", env=elsewhere)
    assert RULE in sandbox.run("restore", env=elsewhere).stdout


def test_a_copilot_session(launch, sandbox, said):
    host = launch("copilot")
    laws_lessons_cures_and_tools_work(host, copilot, "holdover-remember", sandbox, said)
    task = {"name": "hens", "description": "Hens", "agent_type": "general-purpose"}
    delegation = [Call("task", task | {"prompt": CHILD_TASK}), copilot.shell("rm ledger.txt")]

    requests = host.prompt(
        "Go on",
        *delegation,
        Say("Nine."),
        *copilot.overflow(),
        copilot.shell("ls"),
        Say(UNFINISHED),
    )

    assert requests[0].text.count(GENERAL[0]) == 1
    assert "Leave the ledger alone." in requests[1].text
    assert RULE not in requests[1].text
    assert (sandbox.project / "ledger.txt").exists()
    compacted = [request for request in requests if host.model.summary in request.text]
    assert compacted
    for request in compacted:
        assert_restored_once(request, sandbox)
    successor = sandbox.session()
    successor.start()
    assert UNFINISHED in successor.prompt(TAKE_UP).context
    successor.transcript.unlink()
    index_agrees_with_the_hooks(sandbox, said, [RULE, "Go on", TAKE_UP])
    assert said("task") == [CHILD_TASK]
    doctor_would_notice_if_no_hook_had_run(sandbox, "copilot")

    script = sandbox.data / "bin" / "holdover"
    script.write_text(
        script.read_text(encoding="utf-8").replace("python=", "python=/gone"), "utf-8"
    )
    host.prompt("Without Python", copilot.shell("touch one"), copilot.shell(f"rm {script}"),
                copilot.shell("touch two"))  # fmt: skip
    assert (sandbox.project / "one").exists() and (sandbox.project / "two").exists()


def test_a_pi_session(launch, sandbox, said):
    sandbox.write(sandbox.home / ".pi/agent/extensions/nag.js", NAGGING_EXTENSION)
    sandbox.write(sandbox.home / ".pi/agent/skills/hens/SKILL.md", SKILL)
    host = launch("pi")
    laws_lessons_cures_and_tools_work(host, pi, "mcp__holdover__remember", sandbox, said)

    _, *after = host.prompt("Go on", *pi.overflow(), pi.shell("ls"), Say("Done."))
    # A compaction after the last answer must not start another turn.
    [_] = host.prompt("Sum up", Say("All done. " * 20, pi.FULL))
    after += host.prompt("/nag", Say("Tabs it is. " * 20))
    host.compact()
    after += host.prompt("/skill:hens Count them")
    host.quit()

    assert host.model.after_compactions == [after[0], *after[2:]]
    for request in after:
        assert_restored_once(request, sandbox)
    index_agrees_with_the_hooks(sandbox, said, [RULE, "Go on", "Sum up", "Count them"])
    assert said("task") == [NAG]
    doctor_would_notice_if_no_hook_had_run(sandbox, "pi")
