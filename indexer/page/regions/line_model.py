"""The small network that gives each line its chance of being main text and of being a menu."""

from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from ...core.errors import FormatVersionError

MODEL_PATH = Path(__file__).parent / "models" / "lines.npz"
FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class LineModel:
    """One hidden layer of rectified units."""

    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    output_weights: np.ndarray
    output_bias: np.ndarray

    def chances(self, features: np.ndarray) -> np.ndarray:
        """Lines by two chances: of main text, and of a menu."""
        hidden = features @ self.hidden_weights
        hidden += self.hidden_bias
        logits = np.maximum(hidden, 0, out=hidden) @ self.output_weights + self.output_bias
        return 0.5 + 0.5 * np.tanh(0.5 * logits)  # the logistic function, which cannot overflow

    def save(self, path: Path) -> None:
        np.savez_compressed(path, version=FORMAT_VERSION, **asdict(self))


@cache
def shipped_line_model() -> LineModel:
    with np.load(MODEL_PATH) as arrays:
        if arrays["version"] != FORMAT_VERSION:
            raise FormatVersionError(f"{MODEL_PATH} is of another release. Reinstall genrefacet.")
        return LineModel(*(arrays[part.name] for part in fields(LineModel)))
