"""Classify shell commands and MCP calls as checks or side effects, by their words alone."""

import re
from itertools import pairwise
from typing import Any

from holdover.text.shell import SHELLS, Command, program_name, read_commands

FILE_READERS = {
    "cat", "head", "tail", "sed", "less", "more", "nl", "bat", "awk", "type", "Get-Content",
}  # fmt: skip
# These run the command that their arguments end with, after any number of their own.
_CONTAINERS = {"docker", "docker-compose", "podman", "conda", "nix", "op", "dotenv", "direnv"}
_OPTIONS_WITH_VALUE = {
    *("--with", "--extra", "--group", "--project", "--directory", "--package", "--python", "-C"),
    *("--filter", "--prefix", "--cwd", "--dir", "--workspace", "workspace", "-w", "-pl", "-f"),
}

_TESTERS = {
    *("pytest", "unittest", "tox", "nox", "jest", "vitest", "mocha", "ava", "rspec", "phpunit"),
    *("pest", "ctest", "gotestsum", "ginkgo", "bats", "prove", "busted", "cypress", "behave"),
}
_CHECKERS = _TESTERS | {
    *("mypy", "pyright", "flake8", "pylint", "tsc", "vue-tsc", "eslint", "oxlint", "rubocop"),
    *("ninja", "golangci-lint", "staticcheck", "xcodebuild", "msbuild", "shellcheck", "phpstan"),
}
_RUNNERS = {
    *("go", "cargo", "npm", "pnpm", "yarn", "bun", "deno", "make", "just", "task", "mise", "mvn"),
    *("mvnw", "gradle", "gradlew", "dotnet", "swift", "mix", "rake", "rails", "bazel", "cmake"),
    *("sbt", "stack", "cabal", "zig", "flutter", "dart", "composer", "ruff", "playwright", "node"),
    *("turbo", "nx", "meson", "manage.py", "artisan", "ng", "next", "vite", "biome", "prettier"),
    *("black", "lein", "dune", "forge", "gleam", "rebar3", "ant"),
}
_CHECK_WORDS = {
    *("test", "tests", "nextest", "spec", "build", "check", "lint", "vet", "clippy", "verify"),
    *("compile", "typecheck", "e2e", "assemble", "analyze"),
}

_FORGE_VERBS = {
    *("create", "comment", "note", "merge", "close", "reopen", "edit", "review", "ready"),
    *("approve", "delete", "upload", "rerun", "update"),
}
_SHIPPING_VERBS = {"deploy", "publish", "release", "upload"}
_SIDE_EFFECT_VERBS = {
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
_UPLOADS = ("-d", "--data", "--json", "-F", "--form", "-T", "--upload-file")
_QUERY_ENDPOINTS = ("search", "query", "graphql")
_WRITING_METHODS = {"POST", "PUT", "PATCH", "DELETE"}
_WRITING_TOOL_WORDS = _FORGE_VERBS - {"comment", "note", "review", "ready"} | {
    *("add", "send", "post", "reply", "save", "write", "set", "remove", "publish", "deploy"),
    *("push", "insert", "assign", "move", "archive", "submit", "transition", "cancel", "append"),
}
_READING_TOOL_WORDS = {"get", "list", "search", "read", "find", "fetch", "query", "browser"}


def simple_commands(script: str) -> list[list[str]]:
    """The program and arguments of each command in a script."""
    return [command.words for command in read_commands(script) or () if command.program]


def checks_in(script: str) -> list[list[str]]:
    """The commands in a script that test, lint or build."""
    return [words for words in simple_commands(script) if _is_check(words)]


def check_commands(script: str, folder: str) -> list[Command]:
    """The same, each with the folder that it ran in."""
    commands = read_commands(script, folder) or ()
    return [command for command in commands if command.program and _is_check(command.words)]


def check_name(words: list[str]) -> frozenset[str]:
    """What a check does, whatever its runner, options and paths: `test`, `lint`, `mypy`."""
    named = _targets(words) & (_CHECK_WORDS | _CHECKERS) if words[0] in _RUNNERS else ()
    return frozenset(named or words[:1])


def detached_in(script: str) -> list[str]:
    """The commands that a script leaves running, by `&` or as a detached container."""
    running: list[str] = []
    for command in read_commands(script) or ():
        is_container = command.program in _CONTAINERS and {"up", "run"} & {*command.arguments[:4]}
        if command.program == "wait" or stops_processes(command.words):
            running = []
        elif command.separator == "&" or (is_container and {"-d", "--detach"} & {*command.words}):
            running += [command.source] if command.program else []
    return running


def stops_processes(words: list[str]) -> bool:
    """Whether a command ends processes or containers."""
    if words[0] in _CONTAINERS:
        return not {"down", "stop", "kill", "rm"}.isdisjoint(words[:5])
    return words[0] in ("kill", "pkill", "killall", "taskkill") and "-0" not in words


def runs_tests(check: list[str]) -> bool:
    """Whether one of `checks_in` runs tests, and not only a linter or a build."""
    named = " ".join(word for word in check if "/" not in word and word[:1] != "-").lower()
    is_linter = check[0] in _CHECKERS - _TESTERS - {"xcodebuild"} or check[0] == "ruff"
    is_script = check[0] in (*SHELLS, "python") and "test" in check[1]
    is_named = "test" in named or "spec" in named or not _TESTERS.isdisjoint(check)
    return (is_named or is_script or "--test" in check) and not is_linter


def side_effects_in(script: str) -> list[str]:
    """Names for what a script does that should not be done twice, such as 'git push'."""
    return [name for words in simple_commands(script) if (name := side_effect_of(words))]


def has_side_effect(call: dict[str, Any]) -> bool:
    """Whether an MCP call writes to another system, judged by the tool's name."""
    words = re.findall(r"[a-z]+", re.sub("(?=[A-Z])", " ", str(call.get("tool"))).lower())
    verbs = [word for word in words if word in _WRITING_TOOL_WORDS or word in _READING_TOOL_WORDS]
    is_ours = "holdover" in str(call.get("server"))
    return bool(verbs) and verbs[0] in _WRITING_TOOL_WORDS and not is_ours


def _operands(words: list[str]) -> list[str]:
    """The first two arguments that are neither an option nor an option's value."""
    own = words[: words.index("--")] if "--" in words else words
    return [
        word
        for previous, word in pairwise(own[:8])
        if not word.startswith(("-", "+")) or word.lstrip("-") in _CHECK_WORDS
        if _OPTIONS_WITH_VALUE.isdisjoint((previous, word))
    ][:2]


def _targets(words: list[str]) -> set[str]:
    """The parts of a command's first arguments: `npm run test:unit` has run, test and unit."""
    spaced = "".join(f" {c.lower()}" if c.isupper() else c for c in " ".join(_operands(words)))
    return set(spaced.replace(":", " ").replace("-", " ").split())


def _is_check(words: list[str]) -> bool:
    program = words[0]
    if not {"--version", "--help", "--collect-only", "--listTests"}.isdisjoint(words):
        return False
    if program in _CHECKERS or (program == "make" and not _operands(words)):
        return True
    if program in (*SHELLS, "python", "php") and len(words) > 1:
        return _is_check([program_name(words[1]), *words[2:6]])
    if program in _CONTAINERS and not {"exec", "run", "develop", "--"}.isdisjoint(words):
        inner = [[program_name(word), *words[at + 1 :]] for at, word in enumerate(words[:20])]
        return any(_is_check(rest) for rest in inner if rest[0] in _CHECKERS | _RUNNERS)
    if program in _RUNNERS:
        targets = _targets(words)
        if program in ("mvn", "mvnw") and targets & {"install", "package"}:
            return True
        if words[1:2] == ["test"]:  # its next argument may be a name like TestGetUser
            return True
        installs = targets & {"install", "add", "i", "remove", "uninstall", "why", "get", "new"}
        return bool(targets & (_CHECK_WORDS | _CHECKERS)) and not installs
    if words[1:2] in (["run"], ["exec"]) and "--" in words[:-1]:  # as a vault lends its secrets
        first, *rest = words[words.index("--") + 1 :]
        return _is_check([program_name(first), *rest])
    if program == "test":  # the shell's own, unless it is a script that takes no condition
        return not any(word.startswith("-") or "=" in word for word in words)
    if not {"setup", "clean", "cleanup", "teardown"}.isdisjoint(words[1:2]):
        return False  # a harness that only prepares or tidies
    stem, _, ending = program.rpartition(".")
    return ending in ("sh", "py") and not _CHECK_WORDS.isdisjoint(stem.replace("-", "_").split("_"))


def side_effect_of(words: list[str]) -> str:
    """The name of what one command does that should not be done twice, or ''."""
    program, arguments = words[0], words[1:]
    if "--dry-run" in arguments or "--help" in arguments:
        return ""
    if program == "git":
        return _git_side_effect(arguments)
    if program in ("gh", "glab") and arguments[:1] in (["-R"], ["--repo"]):
        return side_effect_of([program, *arguments[2:]])
    if program in ("gh", "glab") and arguments[:1] == ["api"]:
        return f"{program} api" if _api_writes(arguments) else ""
    if program in ("gh", "glab"):
        writes = _FORGE_VERBS.intersection(arguments[1:2]) or arguments[:2] == ["workflow", "run"]
        return " ".join(words[:3]) if writes else ""
    if program == "curl":
        return "curl" if _curl_writes(arguments) else ""
    verbs = _SIDE_EFFECT_VERBS.get(program, set()).intersection(arguments[:3])
    if program in _RUNNERS:
        verbs |= _targets(words) & {"deploy", "publish"}
    return f"{program} {min(verbs)}" if verbs else program if _is_deploy_script(program) else ""


def is_familiar(program: str) -> bool:
    """Whether the tables here already say what a program's commands do."""
    tables = (FILE_READERS, _CHECKERS, _RUNNERS - {"node"}, _CONTAINERS, ("git", "gh", "glab"))
    return any(program in table for table in tables)


def _curl_writes(arguments: list[str]) -> bool:
    if any("localhost" in word or "127.0.0.1" in word for word in arguments):
        return False
    sends = any(word.startswith(_UPLOADS) for word in arguments)
    is_get = not {"-G", "-sG", "--get", "-I", "--head"}.isdisjoint(arguments)
    method = _method(arguments) or ("POST" if sends and not is_get else "GET")
    paths = [word.partition("?")[0].rstrip("/") for word in arguments if word.startswith("http")]
    if method == "POST" and any(path.endswith(_QUERY_ENDPOINTS) for path in paths):
        return any("mutation" in word or word.startswith("@") for word in arguments)
    return method in _WRITING_METHODS


def _is_deploy_script(program: str) -> bool:
    return program.partition(".")[0].replace("_", "-").partition("-")[0] == "deploy"


def _git_side_effect(arguments: list[str]) -> str:
    while arguments and arguments[0].startswith("-"):
        arguments = arguments[2 if arguments[0] in ("-C", "-c") else 1 :]
    verb = arguments[0] if arguments else ""
    if arguments[:2] == ["worktree", "add"]:
        return "git worktree add"
    makes_tag = verb == "tag" and arguments[1:] and not {"-l", "--list"} & {*arguments}
    if makes_tag and not arguments[1].startswith(("--", "-n", "-v")):
        return "git tag"
    return f"git {verb}" if verb in ("commit", "push", "cherry-pick", "revert") else ""


def _api_writes(arguments: list[str]) -> bool:
    if "graphql" in arguments:
        return any("mutation" in word for word in arguments)
    has_body = any(w.startswith(("-f", "-F", "--field", "--raw-f", "--input")) for w in arguments)
    return (_method(arguments) or ("POST" if has_body else "GET")) in _WRITING_METHODS


def _method(arguments: list[str]) -> str:
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if word in ("-X", "--method", "--request"):
            return following.upper()
        if word.startswith(("-X", "--method=")):
            return word.removeprefix("-X").removeprefix("--method=").upper()
    return ""
