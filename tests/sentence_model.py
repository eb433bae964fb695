"""Downloads the real sentence model once, into a cache that all checkouts share.

HOLDOVER_TEST_MODELS moves the cache. A download that fails fails the test; nothing is skipped.
"""

import os
from pathlib import Path

from filelock import FileLock

# Read on import: by the time a test runs, its fixtures have moved HOME.
CACHE = Path(os.environ.get("HOLDOVER_TEST_MODELS") or Path.home() / ".cache/holdover-test-models")


def use_model(sandbox):
    """Configure the sandbox to use the model, and return the model's folder."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        if not (CACHE / "complete").exists():
            sandbox.run("model", "download", env={"HF_HOME": str(CACHE)})
            (CACHE / "complete").touch()
    (tokenizer,) = CACHE.glob("hub/*/snapshots/*/tokenizer.json")
    sandbox.configure(f"search.model = '{tokenizer.parent}'")
    return tokenizer.parent
