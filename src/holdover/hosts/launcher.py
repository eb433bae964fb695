"""The small script in the home that hosts run.

Hosts are given its path and nothing else, so their settings stay the same across upgrades. It
starts Python without `site`, which saves a quarter of the start-up time, and turns every
failure of a hook into exit 0 and one warning a session.
"""

import os
import re
import shlex
import sys
import sysconfig
from pathlib import Path

from holdover.hosts.base import Host
from holdover.hosts.hook_events import Reply
from holdover.hosts.payloads import PROCESS_VARIABLE
from holdover.hosts.registry import all_hosts
from holdover.store.files import remove, write_atomically

_BOOT = (
    "import sys; sys.path += sys.argv[1:3]; del sys.argv[1:3]; "
    "from holdover.__main__ import main; main()"
)
_BROKEN = Reply(notice="Holdover cannot start. Reinstall it, then run `holdover doctor`.")
_SESSION = '"(session_id|sessionId|sessionID|conversation_id)": ?"[^"]*"'
_UNSEEN = ("essionEnd", "reCompact", "PreCompress", "ubagentStop")  # hosts differ in case

_SHELL = """\
#!/bin/sh
# Written by `holdover install`.
[ -n "$HOLDOVER_HOME" ] || HOLDOVER_HOME={home}
export HOLDOVER_HOME
python={python}
set -- -X utf8 -c {boot} {paths} "$@"
[ "$7" = hook ] || exec "$python" -I "$@"
# An upgrade can move the package; only `site` finds it then.
if "$python" -I -S "$@" 2>/dev/null || "$python" -I "$@" 2>/dev/null; then
  [ ! -e {warned} ] || rm -f {warned}
  exit 0
fi
# Each session is told once, at an event whose notice is shown. Without an id, each hour is.
payload=$(head -c 4000; cat >/dev/null)
case $payload in *{unseen}*) exit 0 ;; esac
session=$(printf %s "$payload" | grep -Eo {session} | head -n 1)
session=${{session:-$(date +%Y%m%d%H)}}
if ! grep -qxF "$session" {warned} 2>/dev/null; then
  (printf '%s\\n' "$session" >>{warned}) 2>/dev/null
  case $9 in
{notices}
  esac
fi
exit 0
"""
_BATCH = """\
@echo off\r
if not defined HOLDOVER_HOME set "HOLDOVER_HOME={home}"\r
"{python}" -I -X utf8 -m holdover %*\r
if "%~1"=="hook" exit /b 0\r
"""
# A batch file is read in the console's code page. `chcp` would swallow the input if it had it.
_UTF_8 = "@chcp 65001 >nul <nul\r\n"


class Launcher:
    """The script for one home."""

    def __init__(self, home: str, *, windows: bool = os.name == "nt") -> None:
        self.home, self.windows = Path(home), windows
        self.script = self.home / "bin" / "holdover"
        self.program = self.script.with_suffix(".cmd") if windows else self.script

    def hook_command(self, host: str) -> str:
        """A shell command line that exits 0 even when the script is gone."""
        return f"{shlex.quote(self.script.as_posix())} hook --host {host} || exit 0"

    def hook_command_with_process(self, host: str) -> str:
        """The same for a host that does not name its process, which is the shell's parent."""
        return f"{PROCESS_VARIABLE}=$PPID {self.hook_command(host)}"

    def powershell_command(self, host: str) -> str:
        """A line for PowerShell 5.1 or newer that exits 0 even when the script is gone."""
        program = _quote_for_powershell(str(self.program))
        return f"try {{ & {program} hook --host {host} }} catch {{}}; exit 0"

    def bare_hook_command(self, host: str) -> str:
        """One command, for a host that puts a pipe before it or a redirection after it."""
        quote = _quote_for_powershell if self.windows else shlex.quote
        return f"{quote(str(self.program))} hook --host {host}"

    def node_command(self, host: str) -> str:
        """A line for the shell that Node.js starts. It runs a batch file in no other way."""
        return f'"{self.program}" hook --host {host}' if self.windows else self.hook_command(host)

    def mcp_command(self) -> list[str]:
        """The program and arguments of the MCP server."""
        return [str(self.program), "mcp"]

    def write(self) -> None:
        """Point the script at the Python and the package that are running now."""
        paths = (Path(__file__).parents[2], Path(sysconfig.get_path("platlib")))
        warned = self.script.with_name("failed")
        text = _SHELL.format(
            home=shlex.quote(self.home.as_posix()),
            python=shlex.quote(Path(sys.executable).as_posix()),
            boot=shlex.quote(_BOOT),
            paths=shlex.join(path.as_posix() for path in paths),
            warned=shlex.quote(warned.as_posix()),
            session=shlex.quote(_SESSION),
            unseen="*|*".join(shlex.quote(f'{name}"') for name in _UNSEEN),
            notices="\n".join(map(_notice_case, all_hosts())),
        )
        write_atomically(str(self.script), os.fsencode(text), mode=0o700)
        self.script.chmod(0o700)
        if self.windows:
            batch = _BATCH.format(home=self.home, python=sys.executable)
            write_atomically(str(self.program), batch if batch.isascii() else _UTF_8 + batch)
        remove(str(warned))


def _notice_case(host: Host) -> str:
    """Each host shows a notice only in its own form."""
    return f"    {host.name}) echo {shlex.quote(host.reply(None, _BROKEN))} ;;"


def _quote_for_powershell(text: str) -> str:
    # It takes typographic apostrophes for quotation marks too.
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
