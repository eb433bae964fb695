#!/usr/bin/env python3
"""Does a prompt get the right skill named first, and an unrelated prompt none?

The catalogue and the labelled prompts are those of dotnet/skills. The unrelated prompts are
real ones, typed in a project that has nothing to do with .NET.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import statistics
import uuid
from pathlib import Path

from replay import Host, real_prompts, throwaway_host


def named(host: Host, prompt: str, skills: list[str]) -> list[str]:
    """The skills that the prompt's hooks mention, in order of first mention."""
    with host.undone_afterwards():
        session = str(uuid.uuid4())
        host.fire(session, "SessionStart", "startup", source="startup")
        text = host.fire(session, "UserPromptSubmit", prompt=prompt)
    return list(dict.fromkeys(word for word in re.findall(r"[\w-]+", text) if word in skills))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with routing.json.gz and transcripts/")
    parser.add_argument("--setup", default="holdover install --host claude-code && holdover index")
    parser.add_argument("--show", action="store_true", help="print each miss and false alarm")
    parser.add_argument(
        "--at-least", type=float, nargs=2, default=(0, 0), metavar=("FIRST", "QUIET")
    )
    options = parser.parse_args()

    data = json.loads(gzip.decompress((options.data / "routing.json.gz").read_bytes()))
    skills, first, among, quiet = list(data["skills"]), [], [], []
    with throwaway_host() as host:
        for name, text in data["skills"].items():
            folder = host.home / ".claude" / "skills" / name
            folder.mkdir(parents=True)
            (folder / "SKILL.md").write_text(text, encoding="utf-8")
        host.sh(options.setup)
        for prompt, wanted in data["prompts"]:
            found = named(host, prompt, skills)
            first.append(found[:1] == [wanted])
            among.append(wanted in found[:3])
            if options.show and not first[-1]:
                print(f"MISS {wanted}, got {found}: {prompt[:200]!r}")
        for prompt in real_prompts(options.data):
            found = named(host, prompt, skills)
            quiet.append(not found)
            if options.show and found:
                print(f"FALSE ALARM {found}: {prompt[:200]!r}")

    shares = statistics.mean(first), statistics.mean(quiet)
    print(
        f"right skill first {shares[0]:.0%}, in the first three {statistics.mean(among):.0%} of "
        f"{len(first)} prompts; quiet on {shares[1]:.0%} of {len(quiet)} unrelated prompts"
    )
    raise SystemExit(
        any(share < floor for share, floor in zip(shares, options.at_least, strict=False))
    )


if __name__ == "__main__":
    main()
