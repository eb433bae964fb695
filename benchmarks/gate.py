"""The tool gate with a constitution in force, against `python -c pass`."""

import sys
from pathlib import Path

from benchmarks.harness import hook_ratio, installed_sandbox, payload, report
from holdover.constitution.builtin_checks import BUILTINS

EXAMPLE = Path(__file__).parents[1] / "examples" / "constitution.yaml"
MORE_LAWS = 30
PARSING_CHECKS = [
    *(f"builtin: {name}" for name in BUILTINS),
    *(f"forbid_run: git subcommand{n}" for n in range(10)),
    *(f"forbid_paths: generated{n}/" for n in range(4)),
]
LIMIT = 3
EDIT = {"old_string": "limit = 1", "new_string": "limit = 2"}
CALLS = {
    "a command": ("Bash", {"command": "pytest -q tests && git status"}),
    "a command that writes": ("Bash", {"command": "pytest -q > out.log 2>&1"}),
    "an edit": ("Edit", {"file_path": "web/app.ts", **EDIT}),
    "an edit of a file with its own law": ("Edit", {"file_path": "billing/a.py", **EDIT}),
    "a denied command": ("Bash", {"command": "git commit -m 'Co-Authored-By: x'"}),
    "a command that a regex must judge": ("Bash", {"command": "deploy  --region=x"}),
    "a command to parse": ("Bash", {"command": "git add -A && git push -u origin topic | tail"}),
}


def constitution() -> str:
    """The example, with further laws that have a pattern, and twenty that read the command."""
    laws = [
        f"  - {{id: ban-{n}, rule: Do not deploy to region {n}., strength: hard,"
        f" check: {{forbid_command: {{regex: 'deploy\\s+--region={n}'}}}}}}"
        for n in range(MORE_LAWS)
    ]
    laws += [
        f"  - {{id: read-{n}, rule: Keep to rule {n}., strength: hard, check: {{{check}}}}}"
        for n, check in enumerate(PARSING_CHECKS)
    ]
    return EXAMPLE.read_text(encoding="utf-8").replace("laws:\n", "\n".join(["laws:", *laws, ""]))


def main() -> bool:
    """Print the ratios, and return whether all are within their limits."""
    with installed_sandbox() as sandbox:
        sandbox.write(".holdover/constitution.yaml", constitution())
        sandbox.run("check")
        sandbox.run("index")
        session = sandbox.session()
        session.start()
        results = []
        for name, (tool, arguments) in CALLS.items():
            stdin = payload(session, "PreToolUse", tool_name=tool, tool_input=arguments)
            ratio = hook_ratio(sandbox, lambda _, stdin=stdin: stdin)
            results.append(report(f"Tool gate: {name}", ratio, "x", at_most=LIMIT))
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
