#!/usr/bin/env python3
"""LoCoMo through Holdover's Python API: the share of evidence turns among the top ten hits.

One store per conversation, question categories 1 to 4, one hit per turn. Run it with the
Python that has Holdover installed.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import statistics
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from holdover import Holdover


def record(holdover: Holdover, conversation: dict[str, Any]) -> dict[str, str]:
    """Store every session, and return each turn's text by its id."""
    texts = {}
    for session, turns in conversation.items():
        if not re.fullmatch(r"session_\d+", session):
            continue
        when = datetime.strptime(conversation[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
        for turn in turns:
            caption = f" [image: {turn['blip_caption']}]" if "blip_caption" in turn else ""
            texts[turn["dia_id"]] = (turn["text"] + caption).strip()
        holdover.record(session, [
            {"role": "user", "name": turn["speaker"], "content": texts[turn["dia_id"]],
             "timestamp": when.replace(tzinfo=UTC).isoformat()}
            for turn in turns
        ])  # fmt: skip
    return texts


def shares(sample: dict[str, Any]) -> Iterator[float]:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as project:
        with Holdover(project=project, home=home) as holdover:
            texts = record(holdover, sample["conversation"])
            holdover.index()
            for item in sample["qa"]:
                ids = {
                    f"D{a}:{b}"
                    for a, b in re.findall(r"D:?(\d+):(\d+)", " ".join(item["evidence"]))
                }
                evidence = [texts[i] for i in ids if i in texts]
                if evidence and item["category"] != 5:
                    hits = {
                        hit.text.strip() for hit in holdover.recall(item["question"], limit=10)[:10]
                    }
                    yield statistics.mean(text in hits for text in evidence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with locomo.json.gz")
    parser.add_argument("--at-least", type=float, default=0.0)
    options = parser.parse_args()
    samples = json.loads(gzip.decompress((options.data / "locomo.json.gz").read_bytes()))
    found = [share for sample in samples for share in shares(sample)]
    print(f"turn recall@10 {statistics.mean(found):.1%} over {len(found)} questions")
    raise SystemExit(statistics.mean(found) < options.at_least)


if __name__ == "__main__":
    main()
