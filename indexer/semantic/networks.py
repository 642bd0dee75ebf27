"""Running a transformer on ONNX Runtime: our own graph of its weights, or the one it ships."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import numpy as np
import onnxruntime
from safetensors import safe_open

from ..core.errors import NeuralModelError
from ..core.iterators import batches
from ..core.limits import all_cores
from .bert_graph import LAYOUTS, build_graph, product_graph
from .model_files import ModelFiles

_WEIGHTS = "model.safetensors"
_SHIPPED_GRAPH = "onnx/model.onnx"
_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
_GPU_BATCH = 64
_WORDS = "embeddings.word_embeddings.weight"


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: Sequence[int]
    types: Sequence[int]  # which text of a pair each belongs to


class Network(Protocol):
    batch_size: int

    def states(self, batch: Sequence[Tokens]) -> list[np.ndarray]:
        """For each text, a row for each of its tokens."""
        ...

    def logits(self, batch: Sequence[Tokens]) -> list[np.ndarray]:
        """For each text, what the model's classifier says."""
        ...


def load_network(files: ModelFiles) -> Network:
    config = files.config
    is_plain = (
        config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )
    if config.get("model_type") in LAYOUTS and is_plain and files.find(_WEIGHTS):
        return BertNetwork(files)
    if files.find(_SHIPPED_GRAPH):
        return ShippedNetwork(files)
    raise NeuralModelError(
        f"Cannot run the model {files.name}. Name one that has {_SHIPPED_GRAPH}, or one that has "
        f"{_WEIGHTS} and is of the type {', '.join(LAYOUTS)}."
    )


def run_all(
    work: Callable[[Sequence[Tokens]], list[np.ndarray]],
    texts: Sequence[Tokens],
    batch_size: int,
    threads: int | None = None,
) -> Generator[np.ndarray, None, None]:
    """In order, a batch to a core. What is not started when the caller stops is dropped."""
    parts = list(batches(texts, batch_size))
    threads = min(threads or all_cores(), len(parts))
    if threads <= 1:
        yield from (result for part in parts for result in work(part))
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield from (result for results in pool.map(work, parts) for result in results)
    finally:
        pool.shutdown(cancel_futures=True)


class BertNetwork:
    """8-bit on a CPU, where each text runs alone.

    A batch would share one scale of rounding, so a text's result would depend on its neighbours.
    Alone it needs no padding either, which makes up for what a batch would save.
    """

    def __init__(self, files: ModelFiles, *, quantised: bool | None = None) -> None:
        self._file: Any = safe_open(files.need(_WEIGHTS), "np")
        self._names = set(self._file.keys())
        self._prefix = next(n for n in self._names if n.endswith(_WORDS)).removesuffix(_WORDS)
        quantised = not _gpus() if quantised is None else quantised
        self.batch_size = 1 if quantised else _GPU_BATCH
        self._session = _session(build_graph(files.config, self._weight, quantised=quantised))
        self._inputs = {each.name for each in self._session.get_inputs()}
        layout = LAYOUTS[files.config["model_type"]]
        # Most of a multilingual model is this table, so its rows are read from disk as needed.
        self._words = self._file.get_slice(self._prefix + _WORDS)
        positions = self._weight("embeddings.position_embeddings.weight")
        self._positions = positions[layout.first_position :]
        self._types = self._optional("embeddings.token_type_embeddings.weight")
        self._distances = self._optional(layout.relative_bias)
        self._head = [
            (self._weight(f"{name}.weight"), self._weight(f"{name}.bias"))
            for name in ("pooler.dense", "classifier", "classifier.dense", "classifier.out_proj")
            if self._full_name(f"{name}.weight")
        ][-2:]

    def states(self, batch: Sequence[Tokens]) -> list[np.ndarray]:
        lengths = np.array([len(tokens.ids) for tokens in batch], np.int32)
        longest = int(lengths.max())
        embedded = np.zeros((len(batch), longest, self._positions.shape[1]), np.float32)
        for rows, tokens, length in zip(embedded, batch, lengths, strict=True):
            rows[:length] = np.concatenate([self._words[id : id + 1] for id in tokens.ids])
            if self._types is not None:
                rows[:length] += self._types.take(tokens.types, axis=0, mode="clip")
        given = {"embedded": embedded + self._positions[:longest], "lengths": lengths}
        if self._distances is not None:
            by_head = self._distances[_distance_buckets(longest)].transpose(2, 0, 1)
            given["bias"] = np.repeat(by_head[None], len(batch), axis=0)
        [states] = self._session.run(None, {name: given[name] for name in self._inputs})
        return [rows[:length] for rows, length in zip(states, lengths, strict=True)]

    def logits(self, batch: Sequence[Tokens]) -> list[np.ndarray]:
        (pooler, pooler_bias), (classifier, bias) = self._head
        # Without BLAS, whose threads would spin beside ours.
        pooled = (np.tanh((pooler * rows[0]).sum(1) + pooler_bias) for rows in self.states(batch))
        return [(classifier * each).sum(1) + bias for each in pooled]

    def _full_name(self, name: str) -> str | None:
        return next((one for one in (self._prefix + name, name) if one in self._names), None)

    def _weight(self, name: str) -> np.ndarray:
        return self._file.get_tensor(self._full_name(name) or name).astype(np.float32, copy=False)

    def _optional(self, name: str) -> np.ndarray | None:
        return self._weight(name) if self._full_name(name) else None


class ShippedNetwork:
    """Any architecture, as its publisher exported it."""

    def __init__(self, files: ModelFiles) -> None:
        files.find(f"{_SHIPPED_GRAPH}_data")  # a large model's weights lie beside its graph
        self.batch_size = _GPU_BATCH if _gpus() else 1
        self._session = _session(str(files.need(_SHIPPED_GRAPH)))
        self._inputs = {each.name for each in self._session.get_inputs()}

    def states(self, batch: Sequence[Tokens]) -> list[np.ndarray]:
        outputs = zip(self.logits(batch), batch, strict=True)
        return [rows[: len(tokens.ids)] for rows, tokens in outputs]

    def logits(self, batch: Sequence[Tokens]) -> list[np.ndarray]:
        shape = len(batch), max(len(tokens.ids) for tokens in batch)
        ids, types, mask = np.zeros((3, *shape), np.int64)
        for row, tokens in enumerate(batch):
            at = row, slice(len(tokens.ids))
            ids[at], types[at], mask[at] = tokens.ids, tokens.types, 1
        given = {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}
        return list(self._session.run(None, {name: given[name] for name in self._inputs})[0])


def _session(graph: bytes | str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # what goes wrong is raised too
    if _products_overflow():  # unsigned weights mend that, at half the speed
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(graph, options, [*_gpus(), "CPUExecutionProvider"])


@cache
def _products_overflow() -> bool:
    """An x86 processor without VNNI adds pairs of 8-bit products in 16 bits."""
    session = onnxruntime.InferenceSession(product_graph(), providers=["CPUExecutionProvider"])
    given = {"a": np.full((4, 64), 255, np.uint8), "b": np.full((64, 16), 127, np.int8)}
    return bool(np.any(session.run(None, given)[0] != np.int32(64 * 255 * 127)))


def _gpus() -> list[str]:
    return [name for name in _GPUS if name in onnxruntime.get_available_providers()]


def _distance_buckets(length: int) -> np.ndarray:
    """MPNet's 16 buckets a direction: exact up to 8 tokens apart, then logarithmic up to 128."""
    ahead = np.arange(length) - np.arange(length)[:, None]
    apart = np.abs(ahead)
    far = 8 + (2 * np.log2(np.maximum(apart, 8) / 8)).astype(int)
    return np.where(apart < 8, apart, np.minimum(far, 15)) + 16 * (ahead > 0)
