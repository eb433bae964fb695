import sys

import pytest

from holdover.hosts.registry import HOSTS

SLOW = {"dataclasses", "hashlib", "logging", "regex", "shutil", "subprocess", "tempfile", "tomllib"}


def imported_by(sandbox, code):
    listing = f"import sys; known = set(sys.modules); {code}; print(*set(sys.modules) - known)"
    return set(sandbox.execute([sys.executable, "-c", listing]).stdout.split())


def test_the_warm_client_imports_only_built_in_modules(sandbox):
    imported = imported_by(sandbox, "import holdover.__main__, holdover.hook.client")
    ours = {"holdover", "holdover.__main__", "holdover.hook", "holdover.hook.client"}
    assert imported - set(sys.builtin_module_names) - {"_socket"} == ours


@pytest.mark.parametrize("host", HOSTS)
def test_a_cold_hook_imports_nothing_slow(sandbox, host):
    imported = imported_by(
        sandbox,
        "from holdover.hook.main import load_host; from holdover.pipeline import run;"
        f" load_host({host!r}); [*map(run.handlers_for, run.EventType)]",
    )
    assert "holdover.skills.router" in imported
    assert not imported & SLOW
