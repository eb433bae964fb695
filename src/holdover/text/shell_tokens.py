"""Split a shell script into words and operators, with tree-sitter-bash.

The grammar is right about quotes and here-documents, but hangs redirections on whole lists and
joins lines after a long pipeline. So its leaves are used in order, and its nesting is not.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from time import thread_time
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

SEPARATORS = {";", ";;", "&", "&&", "|", "||", "|&", "(", ")", "\n"}
_REDIRECTS = {">", ">>", ">|", ">&", "&>", "&>>", "<", "<&", "<<", "<<-", "<<<"}
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_WHOLE = {*_SUBSTITUTIONS, "string", "array", "heredoc_body", "test"}
_MOST_PIPES = 500
_HEREDOC = r"""(?<!<)<<-? ?\\?(['"]?)(\w{1,40})\1"""


class Token(NamedTuple):
    """An operator or a piece of a word, and the scripts that are substituted into it."""

    kind: str  # "separator", "redirect", or the grammar's name
    text: str
    start: int
    end: int
    scripts: tuple[str, ...] = ()


def tokenize(script: str, deadline: float) -> Iterator[Token]:
    """Raises ValueError if the parse lasts until `thread_time` passes the deadline."""
    script += "\n"
    visible, hidden = _without_later_heredocs(script, deadline)
    root = _parse(_masked(visible), deadline)
    done = 0
    for kind, node in _leaves(root):
        start, end = node.byte_range
        if kind != "heredoc_body" and visible[done:start] not in ("", " "):
            yield from _skipped(visible, done, start)
        if start in hidden:
            yield hidden[start]
        elif kind == "pattern":
            yield Token("separator", ";", start, start)
        elif start < end or kind == "heredoc_body":
            scripts = tuple(_substituted(node, script)) if kind in _WHOLE else ()
            yield _token(kind, script[start:end], start, scripts)
        done = end
    yield from _skipped(script, done, len(script))


def _without_later_heredocs(script: str, deadline: float) -> tuple[str, dict[int, Token]]:
    """The grammar knows one here-document a line. Each further one becomes a word and a comment.

    Returns that script, and the tokens that those stand for by their positions.
    """
    hidden: dict[int, Token] = {}
    done = 0
    for line in re.finditer(r"(?m)^.*\n", script) if script.count("<<") > 1 else ():
        openers = list(re.finditer(_HEREDOC, line[0])) if "<<" in line[0] else []
        if len(openers) < 2 or line.start() < done:
            continue
        done = line.end()
        for opener in openers:
            if thread_time() > deadline:
                raise ValueError("past a limit")
            closer = re.compile(rf"(?m)^\t*{opener[2]}$").search(script, done)
            if not closer:
                break
            start, end, done = done, closer.end(), closer.end() + 1
            if opener is not openers[0]:
                at, to = (line.start() + offset for offset in opener.span())
                alone = tokenize(f": {opener[0]}\n{script[start:end]}", deadline)
                body = next((token for token in alone if token.kind == "heredoc_body"), None)
                text, scripts = (body.text, body.scripts) if body else ("", ())
                hidden[at + 1] = Token("heredoc_start", opener[0], at, to)
                hidden[start] = Token("heredoc_body", text, start, end, scripts)
                word, comment = " ".ljust(to - at, "_"), "#".ljust(end - start, "_")
                script = script[:at] + word + script[to:start] + comment + script[end:]
    return script, hidden


def _parse(source: bytes, deadline: float) -> Node:
    import tree_sitter_bash  # 10 ms that a hook without a command is spared
    from tree_sitter import Language, Parser

    try:
        return (
            Parser(Language(tree_sitter_bash.language()))
            .parse(
                lambda at, _: source[at : at + 4096],
                progress_callback=lambda *_: thread_time() > deadline,
            )
            .root_node
        )
    except SystemError as error:  # wraps what a signal handler raised in a callback
        cause: BaseException = error
        while isinstance(cause, SystemError) and cause.__cause__:
            cause = cause.__cause__
        raise cause from None


def _masked(script: str) -> bytes:
    """The script, a byte for a character, without what the grammar fails on."""
    text = script  # an ordinary one is spared the compiling of these patterns
    if not (text.isascii() and text.replace("\n", "").isprintable()) or "\n\\" in text:
        text = re.sub(r"[^\t\n -~]|(?<=\n)\\(?=\w)", "_", text)  # non-ASCII can crash it
    if "<<" in text and (names := "|".join(re.findall(r"<<-? ?['\"\\]?(\w{1,40})", text)[:50])):
        text = re.sub(r"(<<-? ?\w+)[;|>]", r"\1 ", text)
        # It ends a here-document at any line that begins like the delimiter.
        text = re.sub(rf"(?m)^(?!\t*(?:{names})\)?\"?$)([ \t]*)(?={names}).", r"\1_", text)
    *head, tail = text.split("|", _MOST_PIPES)  # a longer pipeline can take gigabytes
    return "|".join([*head, tail.replace("|", "&")]).encode()


def _leaves(root: Node) -> Iterator[tuple[str, Node]]:
    """The nodes that are words or operators, and as "pattern" those that only label commands."""
    stack = [(root.type, root)]
    while stack:
        kind, node = stack.pop()
        children = [] if kind == "pattern" else [(child.type, child) for child in node.children]
        kinds = [name for name, _ in children]
        if kind.endswith("expansion") or kinds[:1] in (["[["], ["(("]):
            kind = "string" if kind.endswith("expansion") else "test"
        if kind in _WHOLE or not children:
            yield kind, node
            continue
        closer = {"case_item": ")", "function_definition": ")", "c_style_for_statement": "))"}
        if (last := closer.get(kind)) in kinds:
            for at in range(kinds[0] == "for", kinds.index(last) + 1):
                children[at] = "pattern", children[at][1]
        stack += reversed(children)


def _skipped(script: str, start: int, end: int) -> Iterator[Token]:
    """The tree leaves out line ends, and some lone characters."""
    while start < end:
        text = script[start : min(start + 1 + (script[start] == "\\"), end)]
        if text not in " \t":
            yield _token("word", text, start)
        start += len(text)


def _token(kind: str, text: str, start: int, scripts: tuple[str, ...] = ()) -> Token:
    if kind not in _WHOLE:
        kind = "separator" if text in SEPARATORS else "redirect" if text in _REDIRECTS else kind
    return Token(kind, text, start, start + len(text), scripts)


def _substituted(root: Node, script: str) -> Iterator[str]:
    stack = [root]
    while stack:
        node = stack.pop()
        if node.type in _SUBSTITUTIONS:
            text = script[node.start_byte : node.end_byte].strip()
            yield from text.split("`")[1::2] if text[:1] == "`" else [text[2:-1]]
        else:
            stack += reversed(node.children)
