"""Long made-up sessions, shaped like real ones: mostly tool output, with a prompt now and then."""

import random

from tests.sandbox import Session

GOAL = "Port the billing service from the old queue to the new one, module by module."
RULE = "Never push without showing me the diff first."
_SYLLABLES = ("ba", "con", "dex", "fil", "gra", "hol", "in", "ker", "lo", "man", "net", "or", "pre")


class Writer:
    """Adds turns to a session's transcript."""

    def __init__(self, session: Session) -> None:
        self.session, self.turns, self.random = session, 0, random.Random(7)
        self.words = ["".join(self.random.choices(_SYLLABLES, k=3)) for _ in range(2_000)]
        session.user(GOAL)
        session.user(RULE)

    def prose(self, words: int) -> str:
        """Words of no meaning."""
        return " ".join(self.random.choices(self.words, k=words))

    def work(self, output_lines: int = 40) -> None:
        """The tool calls of one turn: a read, an edit, a test and sometimes a commit."""
        self.turns += 1
        session, path = self.session, f"src/{self.words[self.turns % 40]}.py"
        output = "\n".join(self.prose(9) for _ in range(output_lines))
        details = {"file": {"content": output}}
        session.call("Read", {"file_path": str(session.folder / path)}, output, details=details)
        session.edit(path, new=self.prose(30))
        session.shell("pytest -q 2>&1 | tail -40", f"{output}\n{self.turns} passed")
        if self.turns % 5 == 0:
            session.shell("git commit -am Port", f"[main {self.turns:07x}] {self.prose(5)}")

    def turn(self, output_lines: int = 40) -> None:
        """A prompt, the work and the answer, without any hook."""
        self.session.user(self.prose(14))
        self.work(output_lines)
        self.session.assistant(self.prose(70))
