#!/usr/bin/env python3
"""How much of a real session survives compaction, with and without a product's hooks.

At every compaction in the given transcripts, the facts established before it are looked
for, word for word, in the host's own summary and in the text that the hooks restore.
The last line is the mean over the kinds of fact.
"""

from __future__ import annotations

import argparse
import re
import statistics
from collections import Counter, defaultdict
from pathlib import Path

from replay import (
    Record,
    blocks,
    is_boundary,
    load,
    result_text,
    text_of,
    throwaway_host,
    typed_prompt,
)

KINDS = ("earlier asks", "recent asks", "edited files", "actions taken", "needed next")
EDIT_TOOLS = ("Edit", "Write", "MultiEdit")
SAID_ON_REFUSAL = re.compile(r"the user said:\n(.+)", re.DOTALL)
COMMIT_MADE = re.compile(r"^\[\S+(?: \(root-commit\))? ([0-9a-f]{7})[0-9a-f]*\] ", re.MULTILINE)
POSTING = re.compile(r"\bgh (?:pr|issue) (?:create|comment)\b")
POSTED = re.compile(r"/((?:pull|issues)/\d+(?:#issuecomment-\d+)?)\s*$", re.MULTILINE)
REPLIED_TO = re.compile(r"\bgh api\b[^\n]*?/comments/(\d+)/replies")
SHORTEST_ASK, WHOLE_ASK, OPENING, NEXT_CALLS = 20, 200, 100, 30


def flat(text: str) -> str:
    """Letters and digits only, so that quoting and line wrapping do not count."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def asks(records: list[Record]) -> set[str]:
    """The person's words: short messages whole, long ones by their opening."""
    said = [typed_prompt(record) for record in records]
    for result in (block for record in records for block in blocks(record, "tool_result")):
        if result.get("is_error"):
            said += SAID_ON_REFUSAL.findall(result_text(result))
    texts = (flat(text) for text in said)
    return {t if len(t) <= WHOLE_ASK else t[:OPENING] for t in texts if len(t) >= SHORTEST_ASK}


def calls(records: list[Record]) -> list[tuple[Record, str]]:
    """Each tool call that succeeded, with its output."""
    results = {b["tool_use_id"]: b for record in records for b in blocks(record, "tool_result")}
    return [
        (call, result_text(results[call["id"]]))
        for record in records
        for call in blocks(record, "tool_use")
        if call["id"] in results and not results[call["id"]].get("is_error")
    ]


def files(done: list[tuple[Record, str]], tools: tuple[str, ...]) -> set[str]:
    return {flat(Path(c["input"]["file_path"]).name) for c, _ in done if c["name"] in tools}


def actions(done: list[tuple[Record, str]]) -> set[str]:
    """Ids of what must not be done twice: commits, pull requests, comments, replies."""
    found: list[str] = []
    for call, output in done:
        command = call["input"].get("command", "") if call["name"] == "Bash" else ""
        found += COMMIT_MADE.findall(output) if "git commit" in command else []
        found += POSTED.findall(output) if POSTING.search(command) else []
        found += REPLIED_TO.findall(command)
    return {flat(item).split()[-1] for item in found}


def facts(records: list[Record], at: int) -> dict[str, set[str]]:
    previous = max((i for i in range(at) if is_boundary(records[i])), default=0)
    before, after = calls(records[:at]), calls(records[at:])[:NEXT_CALLS]
    touching = (*EDIT_TOOLS, "Read")
    return {
        "earlier asks": asks(records[:previous]),
        "recent asks": asks(records[previous:at]),
        "edited files": files(before, EDIT_TOOLS),
        "actions taken": actions(before),
        "needed next": files(before, touching) & files(after, touching),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", nargs="+", type=Path)
    parser.add_argument("--setup", default="holdover install --host claude-code")
    parser.add_argument("--show", action="store_true", help="print restored text and misses")
    parser.add_argument("--at-least", type=float, default=0.0, help="exit 1 below this mean")
    options = parser.parse_args()

    tally: dict[str, Counter[str]] = defaultdict(Counter)
    sizes, seconds, failures = [], defaultdict(list), 0
    for path in options.transcripts:
        records = load(path)
        with throwaway_host() as host:
            host.sh(options.setup)
            for at, restored in host.play(records):
                sizes.append(len(restored.encode()))
                summary, hooks = flat(text_of(records[at + 1])), flat(restored)
                if options.show:
                    print(f"===== {path.name}, line {at + 1}\n{restored}")
                for kind, wanted in facts(records, at).items():
                    for fact in wanted:
                        kept = {"summary": fact in summary, "hooks": fact in hooks}
                        tally[kind].update(kept | {"both": any(kept.values()), "all": 1})
                        if options.show and not any(kept.values()):
                            print(f"LOST {kind}: {fact}")
            failures += host.failures
            for event, times in host.seconds.items():
                seconds[event] += times

    def share(kind: str, source: str) -> float:
        return tally[kind][source] / tally[kind]["all"]

    kinds, sources = [k for k in KINDS if tally[k]["all"]], ("summary", "hooks", "both")
    print(f"{'':14}{'facts':>6}" + "".join(f"{source:>9}" for source in sources))
    for kind in kinds:
        print(
            f"{kind:14}{tally[kind]['all']:6}" + "".join(f"{share(kind, s):9.1%}" for s in sources)
        )
    for event, times in seconds.items():
        print(f"{event:19}{len(times):5} runs, median {statistics.median(times) * 1000:.0f} ms")
    mean = {s: statistics.mean(share(kind, s) for kind in kinds) for s in sources}
    print(
        f"kept {mean['both']:.1%} (summary alone {mean['summary']:.1%}, hooks alone "
        f"{mean['hooks']:.1%}); {len(sizes)} compactions, median {statistics.median(sizes):.0f} "
        f"bytes; {sum(map(sum, seconds.values())):.0f} s in hooks, {failures} failed"
    )
    raise SystemExit(mean["both"] < options.at_least or failures > 0)


if __name__ == "__main__":
    main()
