"""Embeds sentences with all-MiniLM-L6-v2, through ONNX. It is the only download that qc makes."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

from qc.base.errors import QcError

MODEL = "Xenova/all-MiniLM-L6-v2"
FOLDER_VARIABLE = "QC_EMBED_MODEL"
MAX_TOKENS = 128

_FILES = ("tokenizer.json", "onnx/model.onnx")
_PACKAGES = ("onnxruntime", "tokenizers", "huggingface_hub")
_MAX_CHARACTERS = 16 * MAX_TOKENS
_BATCH = 16

Notify = Callable[[str], None]


class EmbeddingUnavailableError(QcError):
    """Says that the embedding cannot be used, and how to enable it."""


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0] or type(error).__name__


def _model_files(notify: Notify | None) -> list[str]:
    if folder := os.environ.get(FOLDER_VARIABLE):
        return [os.path.join(folder, name) for name in _FILES]
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    cached = [
        path for name in _FILES if isinstance(path := try_to_load_from_cache(MODEL, name), str)
    ]
    if len(cached) == len(_FILES):
        return cached
    if notify is None:
        raise EmbeddingUnavailableError("the model is not here yet; `qc eval routers` downloads it")
    notify(
        f"Downloading {MODEL} (90 MB) from Hugging Face into {constants.HF_HUB_CACHE}. "
        "No prompt leaves this machine."
    )
    try:
        return [hf_hub_download(MODEL, name) for name in _FILES]
    # The client raises its HTTP library's errors, which share no base and change between versions.
    except Exception as error:
        raise EmbeddingUnavailableError(
            f"the download of {MODEL} failed ({_first_line(error)}); try again online, or set "
            f"{FOLDER_VARIABLE} to a folder that holds {' and '.join(_FILES)}"
        ) from error


class Encoder:
    """Embeds texts and caches them. It downloads only if it can `notify` the user first."""

    def __init__(self, notify: Notify | None = None) -> None:
        if not all(map(find_spec, _PACKAGES)):
            raise EmbeddingUnavailableError("enable it with: pip install 'query-compiler[embed]'")
        import onnxruntime
        from tokenizers import Padding, Tokenizer, Truncation

        tokenizer_file, model_file = _model_files(notify)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = Tokenizer.from_file(tokenizer_file)
            tokenizer.truncation, tokenizer.padding = Truncation(max_length=MAX_TOKENS), Padding()
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                model_file, options, providers=["CPUExecutionProvider"]
            )
        # ONNX Runtime's errors for a missing or broken file share no base but this.
        except Exception as error:
            raise EmbeddingUnavailableError(
                f"cannot load the model in {os.path.dirname(tokenizer_file)} "
                f"({_first_line(error)}); it must hold whole copies of {' and '.join(_FILES)}"
            ) from error
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        clean = [text[:_MAX_CHARACTERS].encode("utf-8", "replace").decode() for text in texts]
        encodings = self._tokenizer.encode_batch(clean)
        ids = np.array([encoding.ids for encoding in encodings], np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = (self._session.run(None, inputs)[0] * mask[..., None].astype(np.float32)).sum(axis=1)
        vectors: NDArray[np.float32] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return vectors

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Gives one unit vector for each text."""
        # Batches of similar length waste little on padding.
        new = sorted((text for text in dict.fromkeys(texts) if text not in self._vectors), key=len)
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            self._vectors.update(zip(batch, self._embed(batch), strict=True))
        return np.array([self._vectors[text] for text in texts])
