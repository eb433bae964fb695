"""The gate, a prompt and a restore with 100,000 entries, 200 skills and a constitution."""

from benchmarks.gate import constitution
from benchmarks.harness import hook_ratio, installed_sandbox, payload, report
from benchmarks.search import Language, grow
from benchmarks.sessions import RULE, Writer
from benchmarks.skills import install_skills

_PROMPT_WORDS = 15  # about the median of real prompts


def main() -> bool:
    """Print the ratios, and return whether all are within their limits."""
    with installed_sandbox() as sandbox:
        language = Language()
        install_skills(sandbox, 200)
        sandbox.write(".holdover/constitution.yaml", constitution())
        grow(sandbox, language, 100_000)
        writer = Writer(sandbox.session())
        session = writer.session
        session.start()
        for _ in range(20):
            writer.turn()
        sandbox.run("index")
        if RULE not in session.compact().context:
            raise SystemExit("The restore lacks the user's standing instruction")

        def gate(tool: str, **arguments: str):
            return lambda _: payload(session, "PreToolUse", tool_name=tool, tool_input=arguments)

        def prompt(_: int) -> str:
            return payload(session, "UserPromptSubmit", prompt=language.prose(_PROMPT_WORDS))

        def stop(_: int) -> str:
            session.user(writer.prose(14))
            writer.work()
            return payload(session, "Stop", last_assistant_message=writer.prose(70))

        path = str(sandbox.project / "src" / "app.py")
        hooks = (
            ("restore", lambda _: payload(session, "SessionStart", source="compact"), 4),
            ("gate, a command", gate("Bash", command="pytest -q"), 3),
            ("gate, an edit", gate("Write", file_path=path, content="x = 1"), 3),
            ("prompt", prompt, 3.5),
            ("stop", stop, 4),
            ("start", lambda _: payload(sandbox.session(), "SessionStart", source="startup"), None),
        )
        results = [
            report(f"Full store: {name}", hook_ratio(sandbox, prepare), "x", at_most=limit)
            for name, prepare, limit in hooks
        ]
    return all(results)


if __name__ == "__main__":
    raise SystemExit(not main())
