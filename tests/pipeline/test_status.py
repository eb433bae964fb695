"""The cost that `status` and the page report."""

import time

from holdover.lessons.usage import spend
from holdover.packing.tokens import count_tokens
from holdover.pipeline.status import figures
from tests.mcp_client import connect

LAW = "{id: a, rule: No npm., strength: hard, check: {forbid_command: [npm]}}"


def test_every_kind_of_cost_is_counted_in_its_period(sandbox, workspace):
    sandbox.write(".holdover/constitution.yaml", f"name: shop\nlaws:\n  - {LAW}\n")
    session = sandbox.session()
    opening, denial = session.start().context, session.gate("Bash", command="npm ci").denial
    spend(workspace, 70)
    with connect(sandbox) as client:
        result = client.call("load_constitution")
    tokens = {kind: one["tokens"] for kind, one in figures(workspace)["cost"].items()}
    assert tokens.pop("total") == sum(tokens.values())
    assert tokens.pop("tool_definitions") > 500
    texts = {"hooks": opening, "mcp_results": result, "denials": denial}
    assert tokens == {"learning": 70} | {kind: count_tokens(text) for kind, text in texts.items()}
    assert all(tokens.values())
    assert figures(workspace, time.time() - 600)["cost"] == figures(workspace)["cost"]
    later = figures(workspace, time.time() + 2)
    assert later["cost"]["total"] == {"times": 0, "tokens": 0}
    assert not (later["use"] or later["injected"] or later["hook_times"])
