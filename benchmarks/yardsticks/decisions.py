#!/usr/bin/env python3
"""Does an old project decision reach the model when a new bug report needs it?

The tasks are sde-bench's: each decision sits in a past conversation or a commit message,
among 140 unrelated conversations and 1,600 real commits. A decision counts as delivered
when the hooks of a fresh session inject the sentence that states it; each report is asked in
full, and again cut to its first clause. The other side of the trade is measured too: the same
reports before any decision exists, and prompts from an unrelated project, should get no text.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import statistics
import subprocess
import uuid
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from continuity import flat
from replay import Host, Record, real_prompts, throwaway_host

NOW = datetime.now(UTC)
LATER = 20  # unrelated conversations and commits that follow the decisions
MOST_BYTES = 3_000


def commit(host: Host, commits: list[Record]) -> None:
    stream = []
    for number, entry in enumerate(commits):
        message = entry["message"].encode()
        stream.append(
            b"commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\n" % entry["time"]
        )
        stream.append(b"data %d\n%s\n" % (len(message), message))
        stream.append(b"" if number else b"from refs/heads/main^0\n")
        for name in entry["files"]:
            stream.append(
                b"M 644 inline %s\ndata 35\n# %s\n\n" % (name.encode(), uuid.uuid4().hex.encode())
            )
    subprocess.run(
        ["git", "fast-import", "--quiet"],
        input=b"".join(stream),
        cwd=host.project,
        env=host.env,
        check=True,
    )
    host.sh("git reset -q --hard")


def converse(host: Host, turns: list[Record], days_ago: int) -> None:
    session, parent, records = str(uuid.uuid4()), None, []
    for minute, turn in enumerate(turns):
        when = NOW - timedelta(days=days_ago) + timedelta(minutes=minute)
        said = turn["text"] if turn["role"] == "user" else [{"type": "text", "text": turn["text"]}]
        records.append({
            "type": turn["role"], "uuid": str(uuid.uuid4()), "parentUuid": parent,
            "sessionId": session, "cwd": str(host.project), "isSidechain": False,
            "timestamp": when.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
            "message": {"role": turn["role"], "content": said},
        })  # fmt: skip
        parent = records[-1]["uuid"]
    list(host.play(records))


def chats(task: Record) -> list[list[Record]]:
    found = task["conversations"]
    return found if isinstance(found[0], list) else [found]


def plant(host: Host, tasks: list[Record]) -> None:
    for number, task in enumerate(tasks):
        if task["source"] == "history":
            when = int((NOW - timedelta(days=40 - number)).timestamp())
            messages = [
                f"{task['decision_subject']}\n\n{task['decision_rationale']}",
                task["cause_subject"],
            ]
            commit(
                host, [{"time": when, "message": m, "files": [task["module"]]} for m in messages]
            )
        else:
            for order, turns in enumerate(chats(task)):
                converse(host, turns, days_ago=120 - 40 * order - number)


def deciding_sentence(task: Record) -> str:
    """The sentence closest to the task's stated policy, from the last word on the matter."""
    history = task["source"] == "history"
    texts = [task["decision_rationale"]] if history else [turn["text"] for turn in chats(task)[-1]]
    sentences = [flat(s) for text in texts for s in re.split(r"(?<=[.!?])\s+|\n+", text)]
    policy = set(flat(task["policy"]).split())
    return max(reversed(sentences), key=lambda sentence: len(policy & set(sentence.split())))


def report(task: Record) -> str:
    """The bug report without the pointer to a repro, which every task shares."""
    return re.sub(r"\s*A failing repro is at \S+", "", task["bug_report"])


def first_clause(text: str) -> str:
    return re.split(r"(?<=[.!?;:])\s| [-—] ", text)[0]


def ask(host: Host, prompt: str) -> tuple[str, str]:
    """What a fresh session is given at its start, and then with this prompt."""
    with host.undone_afterwards():
        session = str(uuid.uuid4())
        opening = host.fire(session, "SessionStart", "startup", source="startup")
        return opening, host.fire(session, "UserPromptSubmit", prompt=prompt)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder with decisions.json.gz and transcripts/"
    )
    parser.add_argument("--setup", default="holdover install --host claude-code")
    parser.add_argument("--settle", default="holdover index", help="finishes background work")
    parser.add_argument("--show", action="store_true", help="print each miss and false alarm")
    parser.add_argument(
        "--at-least", type=float, nargs=3, default=(0, 0, 0), metavar=("FULL", "SHORT", "QUIET")
    )
    options = parser.parse_args()

    data = json.loads(gzip.decompress((options.data / "decisions.json.gz").read_bytes()))
    by_source = defaultdict(list)
    for task in data["tasks"]:
        by_source[task["source"]].append(task)
    passed: dict[str, list[bool]] = defaultdict(list)
    sizes = []

    def expect_silence(host: Host, kind: str, prompts: list[str]) -> None:
        for prompt in prompts:
            _, text = ask(host, prompt)
            passed[kind].append(not text)
            if options.show and text:
                print(f"FALSE ALARM {prompt!r}\n{text}\n")

    def expect_decision(host: Host, kind: str, prompt: str, task: Record) -> None:
        text = "\n".join(ask(host, prompt))
        sizes.append(len(text.encode()))
        found = deciding_sentence(task) in flat(text)
        passed[kind].append(found)
        passed[f"{kind}, {task['source']}"].append(found)
        if options.show and not found:
            print(f"MISS {prompt!r}\nwanted: {deciding_sentence(task)}\n{text}\n")

    with throwaway_host() as host:
        commit(host, data["commits"][:-LATER])
        host.sh(options.setup)
        for number, turns in enumerate(data["decoys"][:-LATER]):
            converse(host, turns, days_ago=141 - number)
        host.sh(options.settle)
        expect_silence(host, "quiet, nothing decided", sorted({report(t) for t in data["tasks"]}))
        for source, tasks in by_source.items():
            with host.undone_afterwards():
                plant(host, tasks)
                commit(host, [c | {"time": int(NOW.timestamp())} for c in data["commits"][-LATER:]])
                for number, turns in enumerate(data["decoys"][-LATER:]):
                    converse(host, turns, days_ago=LATER - number)
                host.sh(options.settle)
                for task in tasks:
                    expect_decision(host, "full", report(task), task)
                    expect_decision(host, "short", first_clause(report(task)), task)
                if source == "conversation":
                    expect_silence(host, "quiet, other project", real_prompts(options.data))

    for kind, results in sorted(passed.items()):
        print(f"{kind:30}{sum(results):4} of {len(results)}")
    quiet = passed["quiet, nothing decided"] + passed["quiet, other project"]
    shares = [statistics.mean(results) for results in (passed["full"], passed["short"], quiet)]
    size = statistics.median(sizes)
    print(
        f"delivered {shares[0]:.0%} on full reports, {shares[1]:.0%} on short ones; quiet "
        f"{shares[2]:.0%}; median {size:.0f} bytes; {host.failures} hooks failed"
    )
    short = any(share < floor for share, floor in zip(shares, options.at_least, strict=False))
    raise SystemExit(short or size > MOST_BYTES or host.failures > 0)


if __name__ == "__main__":
    main()
