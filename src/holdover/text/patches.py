"""The changes in a patch: the path, removed text and added text of each file."""

_FILE_HEADINGS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")

Changes = list[tuple[str, str, str]]


def openai_patch(patch: str) -> Changes:
    """A patch in the format of OpenAI's models."""
    files: list[tuple[str, list[str], list[str]]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.lstrip().startswith(_FILE_HEADINGS):
            files.append((line.partition(": ")[2].strip(), [], []))
        elif files and line.startswith(("-", "+")):
            _, old, new = files[-1]
            (old if line[0] == "-" else new).append(line[1:])
    return [(path, "\n".join(old), "\n".join(new)) for path, old, new in files]


def unified_diff(patch: str, strip: int) -> Changes:
    """A unified diff, with this many leading folders taken off each path."""
    files: list[tuple[str, list[str], list[str]]] = []
    lines = patch.replace("\r\n", "\n").split("\n")
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if (line[:4], after[:4]) == ("--- ", "+++ ") or (before[:4], line[:4]) == ("--- ", "+++ "):
            if (path := line[4:].partition("\t")[0].strip('" ')) != "/dev/null":
                files.append((path.split("/", strip)[-1], [], []))
        elif line.startswith(("rename from ", "rename to ")):
            files.append((line.split(" ", 2)[2], [], []))
        elif files and line.startswith(("-", "+")):
            _, old, new = files[-1]
            (old if line[0] == "-" else new).append(line[1:])
    return [(path, "\n".join(old), "\n".join(new)) for path, old, new in files]
