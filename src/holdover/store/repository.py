"""Facts about a git checkout. The common ones come from its files: git is slow to start."""

import os


class Checkout:
    """The working folder around a path: a git worktree, or else just that folder."""

    def __init__(self, folder: str) -> None:
        folder = os.path.realpath(folder)
        self.root = _worktree_root(folder) or folder
        self.git_dir = _git_dir(self.root)
        common = _read(os.path.join(self.git_dir, "commondir")) if self.git_dir else ""
        self.common_dir = self.git_dir and os.path.realpath(os.path.join(self.git_dir, common))

    @property
    def place(self) -> str:
        """One path for all of a repository's worktrees, unchanged by a later `git init`."""
        return self.common_dir.removesuffix(os.sep + ".git") or self.root

    @property
    def branch(self) -> str:
        """The current branch, or '' where there is none."""
        head = _read(os.path.join(self.git_dir, "HEAD")) if self.git_dir else ""
        return head.partition("ref: refs/heads/")[2]

    @property
    def origin(self) -> str:
        """The origin's URL, the same for its SSH and HTTPS forms and without credentials."""
        config = _read(os.path.join(self.common_dir, "config")) if self.common_dir else ""
        for line in config.partition('[remote "origin"]')[2].partition("\n[")[0].splitlines():
            name, _, value = line.partition("=")
            if name.strip().lower() == "url":
                return _normalise(value.strip().strip('"'), self.place)
        return ""

    def git(self, *arguments: str, timeout: float = 10.0) -> str:
        """Git's output, or '' where it is missing, fails or takes too long."""
        if not self.git_dir:
            return ""
        import subprocess  # slow to import, and most hooks do not run git

        # No optional locks: a look at the status must not get in the way of the user's own git.
        command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
        try:
            done = subprocess.run(
                command, cwd=self.root, stdin=subprocess.DEVNULL, capture_output=True,
                encoding="utf-8", errors="replace", timeout=timeout, check=True,
            )  # fmt: skip
        except (OSError, subprocess.SubprocessError):
            return ""
        return done.stdout


def _worktree_root(folder: str) -> str:
    # Many keep their dotfiles in git; that does not make all their folders one project.
    user_home = os.path.realpath(os.path.expanduser("~"))
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent in (folder, user_home):
            return ""
        folder = parent
    return folder


def _git_dir(root: str) -> str:
    marker = os.path.join(root, ".git")
    if os.path.isdir(marker):
        return marker
    target = _read(marker).partition("gitdir:")[2].strip()
    return target and os.path.realpath(os.path.join(root, target))


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read()).strip()
    except OSError:
        return ""


def _normalise(url: str, place: str) -> str:
    scheme, separator, rest = url.partition("://")
    if scheme == "file" or (not separator and url.find(":") < 2):  # a path, perhaps with a drive
        return os.path.realpath(os.path.join(place, rest or url)).removesuffix(os.sep + ".git")
    host, _, path = rest.partition("/") if separator else url.partition(":")
    host = host.rpartition("@")[2].partition(":")[0]
    return f"{host}/{path.strip('/').removesuffix('.git')}".lower()
