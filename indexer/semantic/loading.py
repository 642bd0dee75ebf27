"""Loading each model once, with one line for whatever is missing."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..core.errors import GenrefacetError, NeuralModelError
from . import WORD_TABLE

if TYPE_CHECKING:
    from .encoders import CrossEncoder
    from .table_encoder import TableEncoder
    from .vectors import Encoder

_EXTRA = ("huggingface_hub", "numkong", "onnx", "onnxruntime", "safetensors", "tokenizers")
_lock = threading.Lock()  # so that requests that come together do not each load a model


def load_encoder(name: str) -> "Encoder":
    with _lock:
        return _encoder(name)


def load_cross_encoder(name: str) -> "CrossEncoder":
    with _lock:
        return _cross_encoder(name)


@cache
def load_table_encoder() -> "TableEncoder":
    from .table_encoder import TableEncoder

    return TableEncoder()


@lru_cache(maxsize=4)
def _encoder(name: str) -> "Encoder":
    if name == WORD_TABLE:
        return load_table_encoder()
    with _loading(name):
        from .encoders import NeuralEncoder

        return NeuralEncoder(name)


@lru_cache(maxsize=4)
def _cross_encoder(name: str) -> "CrossEncoder":
    with _loading(name):
        from .encoders import CrossEncoder

        return CrossEncoder(name)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    if not all(map(find_spec, _EXTRA)):
        raise NeuralModelError(
            "Ranking by meaning needs the extra [semantic]. "
            "In genrefacet's folder, run: pip install '.[semantic]'"
        )
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # or it prints a line for each retry
    try:
        yield
    except GenrefacetError:
        raise
    except Exception as error:  # three libraries read its files, and some raise Exception itself
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise NeuralModelError(
            f"Cannot load the model {name} ({cause}). Download it again, or name another."
        ) from error
