"""Finding and downloading the sentence model. Only `download_model` uses the network."""

from __future__ import annotations

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from holdover.search.settings import MODEL
from holdover.store.config import Config
from holdover.store.errors import HoldoverError

if TYPE_CHECKING:
    from holdover.search.encoder import Encoder

_PACKAGES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model.onnx", "model.onnx")


def load_model(config: Config) -> Encoder | None:
    """The configured model, or None without the `semantic` extra or before its download."""
    name = MODEL.of(config)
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
            f"{name!r} is neither a model's name nor a full path; correct {MODEL.key}"
        ) from error
    cached = [path for path in weights if isinstance(path, str)]
    return (tokenizer, cached[0]) if isinstance(tokenizer, str) and cached else None


def _files_in(folder: Path) -> tuple[str, str]:
    weights = [folder / file for file in _WEIGHTS if (folder / file).is_file()]
    if not weights or not (folder / _TOKENIZER).is_file():
        raise HoldoverError(f"{folder} needs {_TOKENIZER} and model.onnx; correct {MODEL.key}")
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


@cache
def _encoder(name: str, tokenizer: str, weights: str) -> Encoder:
    from holdover.search.encoder import Encoder

    try:
        return Encoder(name, tokenizer, weights)
    except Exception as error:  # ONNX Runtime's errors derive from Exception alone
        cause = str(error).strip().partition("\n")[0]
        raise HoldoverError(
            f"{name} does not run as a sentence model ({cause}); download it again, or correct "
            f"{MODEL.key}"
        ) from error
