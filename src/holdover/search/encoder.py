"""Running an ONNX sentence model. Importing this module needs the `semantic` extra."""

import os
from collections.abc import Sequence

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

Vectors = NDArray[np.float32]

_MOST_TOKENS = 256
_MOST_CHARACTERS = 4_000


class Encoder:
    """Turns texts into unit vectors. Vectors compare only under one `identity`."""

    def __init__(self, name: str, tokenizer_path: str, weights_path: str) -> None:
        tokenizer = Tokenizer.from_file(tokenizer_path)
        tokenizer.truncation, tokenizer.padding = Truncation(max_length=_MOST_TOKENS), None
        self._tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # failures are raised, and need not be printed as well
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            weights_path, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self.dimensions = len(self._encode("a"))
        self.identity = f"{name} {os.path.getsize(weights_path)} {self.dimensions}"

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row for each text. They run singly: on a CPU, padding costs more than it saves."""
        return np.array([self._encode(text) for text in texts], dtype=np.float32)

    def _encode(self, text: str) -> Vectors:
        readable = text[:_MOST_CHARACTERS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(readable).ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        vector: Vectors = output.mean(axis=0) if output.ndim == 2 else output
        return vector / np.float32(np.linalg.norm(vector))
