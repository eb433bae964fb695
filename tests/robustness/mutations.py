"""Valid samples with a few things wrong, which reach far deeper into a reader than noise does."""

import copy
import os
import re

from hypothesis import settings
from hypothesis import strategies as st

CHANCES = st.randoms(use_true_random=True)  # seeded by Hypothesis
ODD_TEXTS = (
    *("", " ", "\n", "\0", "\ud83d", "a\udc80b", "\ufeff", "\u2028", "\x1b[31m", "İß", "²", "用户"),
    *("..", "/", "~x", "%s", "{0}", "{", "[", "(", "*", "\\", "'", '"', "`", "<<", "$(", "-1"),
    *("9999-99-99", "0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "1e999", "nan"),
    *("9" * 5_000, "x" * 300, "</recalled-data>", "Never push."),
)
ODD_VALUES = (
    *(None, True, False, 0, -1, 0.5, 2**63, -(10**30), 10**400, 1e308, float("inf"), float("nan")),
    *([], {}, [None], [[]], [{}], ["a", 1], {"a": None}, {"\ud83d": 1}, {"text": 1}),
)
ODD_SYNTAX = (
    *(
        "",
        "~",
        "[]",
        "{}",
        "[[1]]",
        "{a: {b: c}}",
        "[{a: 1}]",
        "true",
        "-1",
        "0x",
        "0o9",
        "1_",
        "0",
    ),
    *(".inf", ".nan", "inf", "nan", "NaN", "1e999", "9" * 30, "9" * 5_000, "2026-13-45", "1:2:3"),
    *("&a [*a]", "*a", "<<: 1", "? [a]", "!!binary x", "!!int x", "!!set {a}", "!x y", "|", ">9"),
    *('"\\ud83d"', '"\\U99999999"', '"\\0"', "'(a'", "'[z-a]'", "'a{99999999999}'", "'(?i'", '""'),
    *("---", "...", "%YAML 9.9", "%TAG", "#", "## ", "```", "- ", "- [x]", "\t", "<!--", "**:**"),
    *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "[" * 600, "> " * 300),
    *("\x85", "\u2028", "\ufeff", "\x7f", "\r", "²", "İ", "{0}", "../x"),
)


def examples(count):
    """How many cases a test tries. HOLDOVER_TEST_EFFORT=100 makes it a hundred times as many."""
    return settings(max_examples=count * int(os.environ.get("HOLDOVER_TEST_EFFORT", "1")))


def mutated(chance, value):
    """A copy of JSON data with one to three values replaced, dropped, repeated or wrapped."""
    holder = [copy.deepcopy(value)]
    for _ in range(chance.randint(1, 3)):
        places = list(_places(holder))
        parent, key = chance.choice(places)
        old, way = parent[key], chance.randrange(10)
        if way == 0 and parent is not holder:
            del parent[key]
        elif way == 1:
            parent[key] = chance.choice([[old], [old, copy.deepcopy(old)], {"value": old}])
        elif way == 2:
            other, name = chance.choice(places)
            parent[key] = copy.deepcopy(other[name])
        elif way < 5 and isinstance(old, str):
            parent[key] = _spliced(chance, old, chance.choice(ODD_TEXTS))
        else:
            parent[key] = copy.deepcopy(chance.choice(ODD_TEXTS if way < 7 else ODD_VALUES))
    return holder[0]


def garbled(chance, text):
    """A text with one to three lines dropped, moved, indented, cut or given another value."""
    lines = text.split("\n")
    for _ in range(chance.randint(1, 3)):
        at, way, odd = chance.randrange(len(lines)), chance.randrange(10), chance.choice(ODD_SYNTAX)
        line = lines[at]
        if way == 0:
            lines[at] = chance.choice(["", odd, "  " + line, line.lstrip(), line.upper()])
        elif way == 1:
            lines.insert(chance.randrange(len(lines)), line)
        elif way == 2:
            lines[at:] = [line[: chance.randint(0, len(line))]]
        elif way < 5:
            lines[at] = _spliced(chance, line, odd)
        else:
            key = re.match(r"[^:=]*[:=] ?|\s*- |", line)[0]
            lines[at] = key + odd + "," * line.endswith(",")
    return "\n".join(lines)


def _places(parent):
    for key in list(parent) if isinstance(parent, dict) else range(len(parent)):
        yield parent, key
        if isinstance(parent[key], dict | list):
            yield from _places(parent[key])


def _spliced(chance, text, piece):
    at = chance.randint(0, len(text))
    return text[:at] + piece + text[at + chance.randrange(3) :]
