"""Recognising a line of a log, a terminal, a diff or code by its shape."""

import re

_READ = 300  # characters of a line
_OPENINGS = (
    r"[\u2500-\u259f\u2800-\u28ff⏺⎿❯➜✓✔✗✘×⚠ℹ]|[$%] \w|\S+@\S+[:$ ].*[$%#] |[{}\]]|\[\s*[{\"]"
    r"|\"[^\"]+\": |[-=+]{3,} ?\S|@@ |diff --git|//|/\*|#include|#!|\d+ *[|│]"
    r"|\[?\d{4}-\d\d-\d\d[T ]\d\d:|\[?\d\d:\d\d:\d\d|\[(?!Image)[\w:./-]{2,}\] \S"
    r"|(?:ERROR|WARN(?:ING)?:? +[a-z\[]|INFO|DEBUG|TRACE|FATAL|FAIL(?:ED)?|PASS(?:ED)?)\b"
    r"|[\w.]*(?:Error|Exception)(?:\[\w+\])?: "
    r"|(?:error|warning|fatal|panic|hint|remote)(?:\[\w+\])?: "
    r"|npm (?:ERR|warn|error)|Traceback \(|File \".*\", line \d|at \S.*:\d+\)?$"
    r"|\S+\.\w+(?::\d+)+:|\S+\.\w+\(\d+,\d+\)"
    r"|(?:def|class) \w+[(:].*:?$|from [\w.]+ import |import [\w.]+$"
)
_ANYWHERE = (
    r"\x1b\[|[│─═]{3}|\S {6,}\S|\S\t+\S|\{\"\w+\":|[({\[]$|[)\]}'\"];$| := | (?:--- )?FAIL: "
)
_LEAST_LETTERS = 0.45  # of a line's characters


def is_machine_line(line: str) -> bool:
    """Whether a line is unlike anything that a person types as prose."""
    line = line.strip()
    is_whole, line = len(line) <= _READ, line[:_READ]
    if re.match(_OPENINGS, line):
        return True
    bare = re.sub(r"`[^`]*`|https?://\S+", "", line)
    if re.search(_ANYWHERE, bare if is_whole else bare + " ") and not line.endswith(":("):
        return True
    marks = "".join(bare.split())
    is_listed = bool(re.match(r"[-*] |\d+[.)] ", line))
    letters = sum(not mark.isascii() or mark.isalpha() for mark in marks)
    return len(marks) > 20 and not is_listed and letters < _LEAST_LETTERS * len(marks)
