"""Proposing a check from the words of a rule. A person reviews it, so it need not be perfect."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

from holdover.constitution.package_managers import MANAGERS

_SENTENCE_END = r"(?<=[.!?]) +(?=\W*[A-Z])|[;—] ?(?=if |when )"
_BAN = re.compile(
    r"^\W*(?:forbidden|prohibited|banned)\b[^_]*:(?= _)"  # a heading, and code, which is masked
    r"|\b(?:never|do not|don['’]?ts?|(?:must|shall|should|may|can) ?not|(?:must|should)n['’]t"
    r"|avoid|forbidden:|prohibited:|instead of|rather than|stop)(?!\w)|(?:^\W*|[,:(—–-] ?)not?\b",
    re.I,
)
_BAN_AFTER = re.compile(
    r" (?:(?:is|are) (?:\w+ly )?(?:forbidden|prohibited|banned|not allowed|off.limits|read.only)"
    r"|(?:must|should|shall|may) (?:not|never) be (?P<verb>\w+))",
    re.I,
)
# After these, the words are no longer about what is banned.
_BAN_ENDS = re.compile(
    r"\b(?:without|unless|until|except|because|since|but|instead|so|as|when|if|before|after)\b"
    r"|[,:(] ?(?:always|use|run|prefer|just|only)\b| [—–-]+ |—",
    re.I,
)
_NO_BAN = re.compile(r"\W*(?:forget|hesitate|need|worry|fail|be afraid|skip running)\b", re.I)
_CONSENT = re.compile(
    r"\b(?:without|unless|until)\b.*\b(?:ask|approv|permi|confirm|consent|request|told|instruct)",
    re.I,
)
_CONDITION = re.compile(r"\b(?:without|unless|until|except|when|while|if|before|after)\b", re.I)
_ASK_FIRST = re.compile(r"\b(?:ask|confirm|check with)\b[\w ]{0,30}? before\b", re.I)
_BRANCH = r"[`'\"]?(main|master|develop|trunk|production|staging|release[\w/*-]*)\b(?![./]\w)"
_BUILTINS = {
    "force-push": r"force[- ]?push|push\w* (?:\w+ ){0,3}`?(?:--force|-f\b)",
    "skip-hooks": r"--no-verify|(?:skip|bypass|disabl)\w* (?:[\w-]+ ){0,2}(?:git|commit|push)"
    r" hooks?|(?:skip|bypass)\w* (?:the )?(?:hooks|pre-commit|pre-push)",
    "amend": r"--amend|\bamend(?:ing)?(?:\W*$| (?:\w+ ){0,3}commit)",
    "discard-work": r"reset --hard|hard[- ]reset|git clean|destructive git"
    r"|discard\w* (?:\w+ ){0,2}(?:changes|work)",
    "protected-branch": r"(?<!force[- ])\b(?:commit|push)(?:s|es|ting|ing)?\b"
    r"(?: (?:directly|straight|or|and|push|merge|changes|code|anything))*"
    rf" (?:to|on|into|onto) (?:the )?{_BRANCH}",
}
_MANAGER = rf"`?(?:{'|'.join(name for name in MANAGERS if name != 'pip')})`?"
_OWN_MANAGER = re.compile(
    rf"^\W*(?:(?:always|only|we) )*use (?:only )?{_MANAGER}"
    r"(?:\W*$|\W+(?:not|never|instead|rather|only|exclusively)\b"
    r"| (?:as|for) .{0,20}(?:package|dependenc))",
    re.I,
)
_GIT_VERB = re.compile(r"\W*(commit|push)(?:t?ing)?(?: changes| code| anything)?\W*", re.I)
_FILE = r"/|\*|^\.|\.(?:\w{1,3}|json|yaml|toml|lock|html|proto)$"
_WRITING = re.compile(
    r"\b(?:edit|modif|chang|touch|writ|overwrit|delet|remov|alter|updat)\w*"
    r"(?: (?:to|in|into|under|inside|the|any|anything|files?|code|generated|directly|manually"
    r"|by hand|or \w+))* *$",
    re.I,
)
_RUNNING = re.compile(r"\b(?:run|running|execute|invoke)\W*(?:the )?$", re.I)
_USING = re.compile(r"\b(?:use|using|call)\W*$|^\W*(?:the )?$", re.I)
_JOINED = re.compile(r"[ ,/]*(?:or|and|nor)? *")
_PROGRAMS = (
    *(*MANAGERS, "npx", "git", "gh", "rm", "sudo", "docker", "docker-compose", "kubectl", "helm"),
    *("terraform", "make", "cargo", "go", "python", "node", "curl", "wget", "sed", "grep"),
    *("pytest", "jest", "psql", "aws", "gcloud", "chmod", "kill", "pkill", "brew", "conda"),
)


def propose_check(rule: str) -> dict[str, Any] | None:
    """What to put under a law's `check`, or None if the rule bans no built-in, program or path."""
    lists: dict[str, list[str]] = {}
    asks = []
    for sentence in re.split(_SENTENCE_END, " ".join(rule[:2000].split())):
        needs_consent = bool(_CONSENT.search(sentence) or _ASK_FIRST.search(sentence))
        if _CONDITION.search(re.sub("`[^`]*`", "", sentence)) and not needs_consent:
            continue  # a check would also stop what the rule allows
        if _OWN_MANAGER.search(sentence):
            lists.setdefault("builtin", []).append("package-manager")
            asks.append(False)
            continue
        for banned in _bans(sentence):
            for key, value in _proposals(banned):
                lists.setdefault(key, []).append(value)
                asks.append(needs_consent)
    check: dict[str, Any] = {key: list(dict.fromkeys(values)) for key, values in lists.items()}
    return (check | {"ask": True} if all(asks) else check) if check else None


def _bans(sentence: str) -> Iterator[str]:
    """The stretches of a sentence that name something banned."""
    prose = re.sub("`[^`]*`", lambda code: "_" * len(code[0]), sentence)
    if passive := _BAN_AFTER.search(prose):
        verb = "edit" if "read" in passive[0] else passive["verb"] or ""
        yield f"{verb} {sentence[: passive.start()]}"
        return
    for ban in [*_BAN.finditer(prose), *_ASK_FIRST.finditer(prose)]:
        rest = prose[ban.end() :]
        is_list = ":" in prose[ban.start() : ban.end() + 12]  # such as "Never run: a; b"
        rest = rest if is_list else rest.partition(";")[0]
        end = _BAN_ENDS.search(rest, 2)
        banned = sentence[ban.end() :][: end.start() if end else len(rest)]
        if not _NO_BAN.match(banned):
            yield from banned.split("; ")


def _proposals(banned: str) -> Iterator[tuple[str, str]]:
    for name, pattern in _BUILTINS.items():
        if re.search(pattern, banned, re.I):
            yield "builtin", name
    if re.search(_BUILTINS["protected-branch"], banned, re.I):
        named = re.findall(_BRANCH, banned.lower())
        yield from (("branches", name) for name in named if name not in ("main", "master"))
    if verb := _GIT_VERB.fullmatch(banned):
        yield "forbid_run", f"git {verb[1].lower()}"
    lead, end = "", 0
    for found in re.finditer(
        rf"`([^`]+)`|\b(?:{'|'.join(MANAGERS)})\b( install)?|\S*[./]\S*", banned
    ):
        if not end or not _JOINED.fullmatch(banned[end : found.start()]):
            lead = banned[end : found.start()]  # the items of a list share its verb
        text, end = found[1] or found[0].rstrip(".,:)"), found.end()
        if _WRITING.search(lead) and re.fullmatch(r"[\w.*/{},~-]+", text):
            if re.search(_FILE, text) and (found[1] or re.search(r"\.\w|/$|\*", text)):
                yield "forbid_paths", text
        elif words := _command(text, lead, is_code=bool(found[1])):
            yield "forbid_run", shlex.join(words)


def _command(text: str, lead: str, *, is_code: bool) -> list[str]:
    """The words of a banned command, up to a placeholder."""
    words = re.sub(r"[<\[…].*|\.\.\..*", "", text).split()
    if not words or not all(re.fullmatch(r"[\w./:=@-]+", word) for word in words):
        return []
    if any(re.search(pattern, text) for pattern in _BUILTINS.values()):
        return []
    is_program = words[0] in _PROGRAMS and (_USING.search(lead) or _RUNNING.search(lead))
    return words if is_program or (is_code and _RUNNING.search(lead)) else []
