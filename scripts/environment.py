"""Making the virtual environments that the scripts run in.

Run it to make `.venv` alone, or give it a folder and an extra to make another.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OLDEST_PYTHON = (3, 11)


def prepare(folder: Path, requirements: list, sources: list) -> Path:
    """An environment's Python, after installing if the project or these files have changed."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Holdover needs Python 3.11 or newer; run this script with one.")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp_file = folder / "installed-from"
    digest = hashlib.sha256(os.fsencode(" ".join(requirements)))
    for path in sorted(filter(Path.is_file, [ROOT / "pyproject.toml", *sources])):
        digest.update(os.fsencode(path) + path.read_bytes())
    stamp = digest.hexdigest().encode()
    if python.exists() and stamp_file.exists() and stamp_file.read_bytes() == stamp:
        return python
    print(f"Setting up {folder}; this takes a minute the first time.", file=sys.stderr)
    if not python.exists() or not stamp_file.exists():
        _run([sys.executable, "-m", "venv", "--clear", folder], "On Debian, install python3-venv.")
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    _run([*pip, *requirements], "Check the network and pip's message above.")
    stamp_file.write_bytes(stamp)
    return python


def prepare_development(folder: str = ".venv", extra: str = "dev") -> Path:
    """The Python of an environment that has the checkout itself and the development tools."""
    return prepare(ROOT / folder, ["--editable", f"{ROOT}[{extra}]"], [])


def _run(command: list, cure: str) -> None:
    # The standard output belongs to the command that the user asked for.
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(f"The set-up failed. {cure}")


if __name__ == "__main__":
    prepare_development(*sys.argv[1:])
