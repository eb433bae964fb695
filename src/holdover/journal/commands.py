"""What a shell command or an MCP call does, judged by its words alone."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WORD = r"""(?:[^\s;&|()"'`\\]|\\.|(?<=>)&|"(?:[^"\\]|\\.)*+"|'[^']*+')++|[;&|()`\n]"""
_HEREDOC = r"""(?s)<<-? *["']?(\w+)["']?([^\n]*).*?(?:\n[ \t]*\1\b|\Z)"""
_PREFIXES = {"sudo", "time", "env", "nice", "timeout", "command", "exec", "xargs", "!", "{", "$"}
_KEYWORDS = {"do", "then", "else", "if", "while", "until", "npx", "bunx", "uvx"}
_WRAPPERS = {
    *((tool, "run") for tool in ("uv", "poetry", "pipenv", "pdm", "hatch", "pixi")),
    *((tool, "exec") for tool in ("bundle", "pnpm", "npm", "mise")),
    *((python, "-m") for python in ("python", "python3", "py")),
}

_CHECKERS = {
    *("pytest", "unittest", "tox", "nox", "mypy", "pyright", "flake8", "pylint", "jest", "vitest"),
    *("mocha", "tsc", "eslint", "rspec", "rubocop", "phpunit", "ctest", "ninja", "golangci-lint"),
    *("gotestsum", "xcodebuild", "msbuild", "shellcheck", "bats"),
}
_RUNNERS = {
    *("go", "cargo", "npm", "pnpm", "yarn", "bun", "deno", "make", "just", "task", "mise", "mvn"),
    *("mvnw", "gradle", "gradlew", "dotnet", "swift", "mix", "rake", "rails", "bazel", "cmake"),
    *("sbt", "stack", "cabal", "zig", "flutter", "dart", "composer", "ruff", "playwright", "node"),
    *("turbo", "nx", "meson", "manage.py", "artisan"),
}
_CHECK_WORDS = {
    *("test", "tests", "nextest", "spec", "build", "check", "lint", "vet", "clippy", "verify"),
    *("compile", "typecheck", "e2e"),
}

_FORGE_VERBS = {
    *("create", "comment", "note", "merge", "close", "reopen", "edit", "review", "ready"),
    *("approve", "delete", "upload", "rerun", "update"),
}
_SHIPPING_VERBS = {"deploy", "publish", "release", "upload"}
_OUTWARD_VERBS = {
    "kubectl": {"apply", "create", "delete", "patch", "scale", "restart"},
    "helm": {"install", "upgrade", "uninstall", "rollback"},
    "terraform": {"apply", "destroy"},
    "tofu": {"apply", "destroy"},
    "pulumi": {"up", "destroy"},
    "docker": {"push"},
    "podman": {"push"},
    "gem": {"push"},
    "vercel": {"deploy", "--prod"},
    **dict.fromkeys(
        ("fly", "flyctl", "netlify", "wrangler", "firebase", "gcloud"), _SHIPPING_VERBS
    ),
    **dict.fromkeys(("serverless", "sam", "cdk", "twine", "uv", "poetry", "cap"), _SHIPPING_VERBS),
}
_WRITING_METHODS = {"POST", "PUT", "PATCH", "DELETE"}
_WRITING_TOOL_WORDS = _FORGE_VERBS - {"comment", "note", "review", "ready"} | {
    *("add", "send", "post", "reply", "save", "write", "set", "remove", "publish", "deploy"),
    *("push", "insert", "assign", "move", "archive", "submit", "transition", "cancel", "append"),
}
_READING_TOOL_WORDS = {"get", "list", "search", "read", "find", "fetch", "query", "browser"}


def simple_commands(script: str) -> list[list[str]]:
    """The words of each command in a script, without wrappers, variables and here-documents."""
    if "<<" in script:
        script = re.sub(_HEREDOC, r"\2", script)
    commands: list[list[str]] = [[]]
    for word in re.findall(_WORD, script.replace("\\\n", " ")):
        words = commands[-1]
        if word in ";&|()`\n":
            commands.append([])
        elif words and (words[0], word) in _WRAPPERS:
            words.clear()
        elif words:
            words.append(word.strip("\"'"))
        elif not (
            word in _PREFIXES or word in _KEYWORDS or "=" in word or word[0] in "-0123456789"
        ):
            words.append(word.strip("\"'").rpartition("/")[2] or word)
    return [words for words in commands if words and not words[0].startswith("#")]


def checks_in(script: str) -> list[list[str]]:
    """The commands in a script that test, lint or build."""
    return [words for words in simple_commands(script) if _is_check(words)]


def deeds_in(script: str) -> list[str]:
    """Names for what a script does that should not be done twice, such as 'git push'."""
    return [name for words in simple_commands(script) if (name := deed_of(words))]


def is_outward_tool(call: dict[str, Any]) -> bool:
    """Whether an MCP call writes to another system, judged by the tool's name."""
    words = re.findall(r"[a-z]+", re.sub("(?=[A-Z])", " ", str(call.get("tool"))).lower())
    verbs = [word for word in words if word in _WRITING_TOOL_WORDS or word in _READING_TOOL_WORDS]
    is_ours = "holdover" in str(call.get("server"))
    return bool(verbs) and verbs[0] in _WRITING_TOOL_WORDS and not is_ours


def _targets(words: list[str]) -> set[str]:
    """The parts of a command's first arguments: `npm run test:unit` has run, test and unit."""
    return {part for word in words[1:3] for part in word.replace(":", "-").split("-")}


def _is_check(words: list[str]) -> bool:
    program = words[0]
    if "--version" in words or "--help" in words:
        return False
    if program in _CHECKERS or words == ["make"]:
        return True
    if program in ("sh", "bash", "python", "python3") and len(words) > 1:
        return _is_check([words[1].rpartition("/")[2], *words[2:]])
    if program in _RUNNERS:
        installs = _targets(words) & {"install", "add", "i"}
        return bool(_targets(words) & _CHECK_WORDS) and not installs
    if program == "test":  # the shell's own, unless it is a script that takes no condition
        return not any(word.startswith("-") or "=" in word for word in words)
    stem, _, ending = program.rpartition(".")
    return ending in ("sh", "py") and not _CHECK_WORDS.isdisjoint(re.split("[-_]", stem))


def deed_of(words: list[str]) -> str:
    """The name of what one command does that should not be done twice, or ''."""
    program, arguments = words[0], words[1:]
    if "--dry-run" in arguments or "--help" in arguments:
        return ""
    if program == "git":
        return _git_deed(arguments)
    if program in ("gh", "glab") and arguments[:1] == ["api"]:
        return f"{program} api" if _api_writes(arguments) else ""
    if program in ("gh", "glab"):
        writes = _FORGE_VERBS.intersection(arguments[1:2]) or arguments[:2] == ["workflow", "run"]
        return " ".join(words[:3]) if writes else ""
    if program == "curl":
        is_local = any("localhost" in word or "127.0.0.1" in word for word in arguments)
        sends = _method(arguments) in _WRITING_METHODS or {"-d", "--data", "--json"} & {*arguments}
        return "curl" if sends and not is_local else ""
    verbs = _OUTWARD_VERBS.get(program, set()).intersection(arguments[:3])
    if program in _RUNNERS:
        verbs |= _targets(words) & {"deploy", "publish"}
    return f"{program} {min(verbs)}" if verbs else program if program.startswith("deploy") else ""


def _git_deed(arguments: list[str]) -> str:
    while arguments and arguments[0].startswith("-"):
        arguments = arguments[2 if arguments[0] in ("-C", "-c") else 1 :]
    verb = arguments[0] if arguments else ""
    makes_tag = verb == "tag" and arguments[1:] and not {"-l", "--list"} & {*arguments}
    if makes_tag and not arguments[1].startswith("--"):
        return "git tag"
    return f"git {verb}" if verb in ("commit", "push", "cherry-pick", "revert") else ""


def _api_writes(arguments: list[str]) -> bool:
    if "graphql" in arguments:
        return any("mutation" in word for word in arguments)
    has_body = not {"-f", "-F", "--field", "--raw-field", "--input"}.isdisjoint(arguments)
    return (_method(arguments) or ("POST" if has_body else "GET")) in _WRITING_METHODS


def _method(arguments: list[str]) -> str:
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if word in ("-X", "--method", "--request"):
            return following.upper()
        if word.startswith(("-X", "--method=")):
            return word.removeprefix("-X").removeprefix("--method=").upper()
    return ""
