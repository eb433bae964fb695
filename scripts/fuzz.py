"""Fuzz a reader, guided by coverage. It needs `pip install atheris`, and the project's root:

    python -m scripts.fuzz transcripts -max_total_time=120
    python -m scripts.fuzz front-matter -max_total_time=120

Other arguments are libFuzzer's. An input that fails is saved as `crash-*`; name it to run it again.
"""

import json
import os
import random
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["holdover", "ruamel"]):
    from holdover.formats.errors import FormatError
    from holdover.formats.front_matter import parse_front_matter
    from holdover.hosts.base import Transcript
    from holdover.hosts.registry import load_host
    from holdover.ingest.transcripts import read_transcript
    from holdover.pipeline.preview import preview_restore
    from holdover.store.workspace import Workspace
    from tests.robustness.documents import PAGES
    from tests.robustness.mutations import garbled, mutated
    from tests.robustness.transcripts import SAMPLES, write_transcript


class Transcripts:
    """An input is a host's name on one line, and some of its records."""

    def __init__(self, folder: Path) -> None:
        self.path, self.workspace = folder / "chat.jsonl", Workspace(folder)
        self.workspace.use_scratch_journal()
        self.seeds = [
            "\n".join([host, *map(json.dumps, records[start : start + 2])])
            for host, records in SAMPLES.items()
            for start in range(len(records))
        ]

    def read(self, data: bytes) -> None:
        """Take the records into the journal, and out again as a restored text."""
        name, *lines = data.decode(errors="surrogateescape").split("\n")
        if name not in SAMPLES:
            return
        host = load_host(name)
        write_transcript(self.path, name, [json.dumps(SAMPLES[name][0]), *lines])
        self.workspace.db.execute("BEGIN")
        host.describe(str(self.path))
        thread = read_transcript(self.workspace, host, Transcript(str(self.path), "one", "."))
        preview_restore(self.workspace, thread).text.encode()
        self.workspace.db.rollback()

    def vary(self, chance: random.Random, text: str) -> str:
        """Another input whose records are still JSON, which changing bytes seldom gives."""
        name, *lines = text.split("\n")
        return "\n".join([name, *(json.dumps(mutated(chance, json.loads(line))) for line in lines)])


class FrontMatter:
    """An input is a Markdown file."""

    def __init__(self, folder: Path) -> None:
        self.seeds, self.vary = PAGES, garbled

    def read(self, data: bytes) -> None:
        """Read the header as plain data, or refuse it."""
        with suppress(FormatError):
            page = parse_front_matter(data.decode(errors="replace"), "page.md")
            json.dumps(page.header.data, ensure_ascii=False).encode()


TARGETS = {"transcripts": Transcripts, "front-matter": FrontMatter}


def main() -> None:
    """Fuzz the named reader, in a throwaway home."""
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    folder = Path(tempfile.mkdtemp(prefix="holdover-fuzz-"))  # libFuzzer exits without cleaning up
    os.environ.clear()
    os.environ.update(HOME=str(folder), USERPROFILE=str(folder))
    target, corpus = TARGETS[sys.argv[1]](folder), folder / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(target.seeds):
        (corpus / str(number)).write_text(seed, encoding="utf-8")

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        if seed % 2:
            with suppress(ValueError, RecursionError):
                return target.vary(random.Random(seed), data.decode()).encode()[:most]
        return atheris.Mutate(data, most)

    inputs = [] if any(map(os.path.isfile, sys.argv[2:])) else [str(corpus)]
    arguments = [sys.argv[0], "-max_len=8000", "-timeout=20", *sys.argv[2:], *inputs]
    with atheris.instrument_imports(include=["holdover"]):  # much is imported on first use
        atheris.Setup(arguments, target.read, custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
