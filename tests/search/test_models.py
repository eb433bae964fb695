"""The semantic layer, on the real model."""

import os
import shutil
from pathlib import Path

import pytest

from holdover.recall.search import recall
from holdover.search import models
from holdover.search.index import remove
from holdover.search.models import doctor, index
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from tests.sentence_model import CACHE, use_model

pytestmark = pytest.mark.semantic

NOTES = {
    "car": "My automobile would not start this morning",
    "deploy": "Deploys go out on Tuesdays",
    "soup": "The canteen serves lentil soup",
}


@pytest.fixture
def model_folder(sandbox):
    return use_model(sandbox)


def ids(workspace, question, **options):
    return [hit.id for hit in recall(workspace, question, **options)]


def test_a_downloaded_model_is_found_by_name_and_nothing_else_downloads_one(
    sandbox, model_folder, store
):
    sandbox.configure("")
    store(**NOTES)
    empty = {"HF_HOME": str(sandbox.home / "empty")}
    assert "vectors" not in sandbox.json("index", env=empty)
    assert sandbox.json("recall", "car trouble", env=empty) == []
    assert not os.path.exists(empty["HF_HOME"] + "/hub")
    filled = {"HF_HOME": str(CACHE), "HF_HUB_OFFLINE": "1"}
    assert "is ready (384 dimensions)" in sandbox.run("model", "download", env=filled).stdout
    assert sandbox.json("index", env=filled)["vectors"] == 4
    assert [hit["id"] for hit in sandbox.json("recall", "car trouble", env=filled)] == ["car"]


def test_meaning_finds_what_words_cannot_and_respects_filters(model_folder, workspace, store):
    store(**NOTES)
    assert ids(workspace, "What is there to eat for lunch?") == ["soup"]
    assert ids(workspace, "What is there to eat for lunch?", types=["commit"]) == []
    assert ids(workspace, "quantum chromodynamics") == []
    assert ids(workspace, "Tuesdays") == ["deploy"]


def test_a_vector_goes_with_its_document(model_folder, workspace, store):
    store(**NOTES)
    assert index(workspace, print) == {"vectors": 3}
    store(soup="The printer is jammed")
    remove(workspace.db, ["car"])
    assert workspace.db.execute("SELECT count(*) FROM vectors").fetchone()[0] == 1
    assert ids(workspace, "What is there to eat for lunch?") == []


def test_another_model_replaces_every_vector(sandbox, model_folder, workspace, store):
    store(**NOTES)
    index(workspace, print)
    assert index(workspace, print) == {"vectors": 0}
    (sandbox.home / "other").symlink_to(model_folder)
    sandbox.configure("search.model = '~/other'")
    with Workspace(sandbox.project) as later:
        assert index(later, print) == {"vectors": 3}


def test_a_paraphrase_is_more_similar_than_a_stranger(model_folder, workspace):
    others = ["Run the tests before you commit", "The logo is blue"]
    near, far = models.similarities(workspace.config, "Always run tests before committing", others)
    assert near > 0.85 > 0.3 > far


def test_a_broken_model_is_reported_and_words_still_work(sandbox, model_folder, store):
    broken = Path(sandbox.write(sandbox.home / "broken" / "model.onnx", "not a model")).parent
    shutil.copy(model_folder / "tokenizer.json", broken)
    sandbox.configure(f"search.model = '{broken}'")
    store(**NOTES)
    with Workspace(sandbox.project) as workspace:
        assert ids(workspace, "soup") == ["soup"]
        assert models.similarities(workspace.config, "a", ["b"]) is None
        assert "does not run" in doctor(workspace)[0].detail
        with pytest.raises(HoldoverError, match="does not run"):
            index(workspace, print)


def test_without_the_extra_words_work_and_the_download_says_what_is_missing(sandbox, store):
    store(**NOTES)
    blocked = sandbox.write(
        sandbox.home / "bare" / "sitecustomize.py",
        "import sys\nsys.modules.update(dict.fromkeys(['numpy', 'onnxruntime', 'tokenizers']))",
    )
    env = {"PYTHONPATH": str(blocked.parent)}
    sandbox.run("index", env=env)
    assert [hit["id"] for hit in sandbox.json("recall", "soup", env=env)] == ["soup"]
    assert "`semantic` extra" in sandbox.run("model", "download", env=env, check=False).stderr
