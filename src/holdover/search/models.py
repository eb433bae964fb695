"""Downloading, loading and running the embedding model. Only `download_model` uses the network."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from holdover.store.config import Config
from holdover.store.errors import Finding, HoldoverError
from holdover.store.settings import SEARCH_MODEL
from holdover.store.workspace import Workspace

if TYPE_CHECKING:
    from holdover.search.encoder import Encoder

_PACKAGES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model.onnx", "model.onnx")

_BATCH = 64


def load_model(config: Config) -> Encoder | None:
    """The configured model, or None without the `semantic` extra or before its download."""
    name = SEARCH_MODEL.of(config)
    files = name and has_extra() and _local_files(name)
    return _encoder(name, *files) if files else None


def similarities(config: Config, text: str, others: list[str]) -> list[float] | None:
    """The cosine of a text with each of the others, or None where there is no model."""
    try:
        model = load_model(config) if others else None
    except HoldoverError:  # `doctor` reports a broken model; it must not stop a memory being saved
        return None
    if not model:
        return None
    vectors = model.encode([text, *others])
    return [float(cosine) for cosine in vectors[1:] @ vectors[0]]


def download_model(name: str) -> Encoder:
    """Fetch a model into Hugging Face's cache, and check that it runs."""
    if not has_extra():
        cure = "run `uv tool install '.[semantic]'` in a clone of Holdover"
        raise HoldoverError(f"The `semantic` extra is missing; {cure}")
    files = _local_files(name) if _is_folder(name) else _download(name)
    if not files:
        raise HoldoverError(f"{name} has no {_WEIGHTS[0]}; choose a model exported to ONNX")
    return _encoder(name, *files)


def has_extra() -> bool:
    """Whether the packages of the `semantic` extra are installed."""
    return all(map(find_spec, _PACKAGES))


@cache
def _encoder(name: str, tokenizer: str, weights: str) -> Encoder:
    from holdover.search.encoder import Encoder

    try:
        return Encoder(name, tokenizer, weights)
    except Exception as error:  # ONNX Runtime's errors derive from Exception alone
        cause = str(error).strip().partition("\n")[0]
        raise HoldoverError(
            f"{name} does not run as a sentence model ({cause}); download it again, or correct "
            f"{SEARCH_MODEL.key}"
        ) from error


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Run the model on what it has not seen, the newest first. Progress is saved as it goes."""
    model = load_model(workspace.config)
    if not model:
        return {}
    from holdover.search.embeddings import add_vectors, without_vectors

    count = 0
    for db in workspace.databases():
        numbers = without_vectors(db, model)
        for start in range(0, len(numbers), _BATCH):
            progress(f"Computing vectors: {start:,} of {len(numbers):,}")
            add_vectors(db, model, numbers[start : start + _BATCH])
        count += len(numbers)
    return {"vectors": count}


def doctor(workspace: Workspace) -> list[Finding]:
    """Say whether searches use a model. Having none is not a fault."""
    subject, name = "Semantic search", SEARCH_MODEL.of(workspace.config)
    try:
        if load_model(workspace.config):
            return [Finding(subject, f"on, with {name}")]
    except HoldoverError as error:
        cause, _, cure = str(error).rpartition("; ")
        return [Finding(subject, cause, cure)]
    missing = "`holdover model download`" if has_extra() else "the `semantic` extra"
    return [Finding(subject, f"off; it needs {missing}" if name else "off")]


def _is_folder(name: str) -> bool:
    # A relative path would let whichever repository is open supply the model.
    return os.path.isabs(os.path.expanduser(name))


def _local_files(name: str) -> tuple[str, str] | None:
    if _is_folder(name):
        return _files_in(Path(name).expanduser())
    from huggingface_hub import try_to_load_from_cache

    try:
        tokenizer, *weights = (
            try_to_load_from_cache(name, file) for file in (_TOKENIZER, *_WEIGHTS)
        )
    except ValueError as error:
        raise HoldoverError(
            f"{name!r} is neither a model's name nor a full path; correct {SEARCH_MODEL.key}"
        ) from error
    cached = [path for path in weights if isinstance(path, str)]
    return (tokenizer, cached[0]) if isinstance(tokenizer, str) and cached else None


def _files_in(folder: Path) -> tuple[str, str]:
    weights = [folder / file for file in _WEIGHTS if (folder / file).is_file()]
    if not weights or not (folder / _TOKENIZER).is_file():
        raise HoldoverError(
            f"{folder} needs {_TOKENIZER} and model.onnx; correct {SEARCH_MODEL.key}"
        )
    return str(folder / _TOKENIZER), str(weights[0])


def _download(name: str) -> tuple[str, str] | None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for weights in _WEIGHTS:
        try:
            return hf_hub_download(name, _TOKENIZER), hf_hub_download(name, weights)
        except RemoteEntryNotFoundError:
            continue
        except Exception as error:  # the hub's errors, and its HTTP client's, share no base
            cause = str(error).strip().partition("\n")[0]
            raise HoldoverError(
                f"{name} cannot be downloaded ({cause}); check the name and the network"
            ) from error
    return None
