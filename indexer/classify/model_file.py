"""Model files: a facet's classifier as JSON and arrays, so that reading one runs no code."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..core.errors import FormatVersionError, GenrefacetError, InputError
from ..core.schemes import canonical_facet
from .compatibility import InputVersions
from .methods import Classifier, Weights, is_method, method_named
from .model_archive import DamagedArchiveError, pack, unpack

FORMAT = "genrefacet-model"
FORMAT_VERSION = 2  # adds zones, layers and networks, which a reader of 1 would pass over


@dataclass(frozen=True)
class Model:
    facet: str
    method: str
    trained_on: InputVersions
    classifier: Classifier = field(compare=False, repr=False)
    content: bytes = field(repr=False)  # the file

    def __reduce__(self) -> tuple[Any, ...]:
        return load_model, (self.content, f"the {self.facet} model")

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:16]


def make_model(facet: str, method: str, classifier: Classifier) -> Model:
    """The model as it will be read back, so that it predicts the same before and after saving."""
    weights, trained_on = classifier.weights(), InputVersions()
    header = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "page_version": trained_on.page,
        "analysis_version": trained_on.analysis,
        "facet": facet,
        "method": method,
        "classes": classifier.classes,
        "settings": weights.settings,
    }
    return load_model(pack(header, weights.arrays), f"the new {facet} model")


def read_model(path: str | Path) -> Model:
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot read the model {path}: {error.strerror}. "
            "Give a file that 'genrefacet train' wrote."
        ) from error
    return load_model(content, str(path))


def load_model(content: bytes, name: str) -> Model:
    """`name` says in a message where the bytes came from."""
    try:
        header, arrays = unpack(content)
        _check_format(header)
        # The first release recorded neither.
        trained_on = InputVersions(header.get("page_version", 1), header.get("analysis_version", 1))
        trained_on.refuse_if_newer()
        facet, method = canonical_facet(header["facet"]), header["method"]
        weights = Weights(header["settings"], arrays)
        classifier = method_named(method).restore(_classes(header), weights)
    except FormatVersionError as error:
        raise FormatVersionError(f"Cannot use {name}: {error}") from error
    except (
        DamagedArchiveError,
        GenrefacetError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(
            f"Cannot use {name}: it is damaged, or is not a model file. "
            "Copy it again, or make it anew with 'genrefacet train'."
        ) from error
    return Model(facet, method, trained_on, classifier, content)


def _check_format(header: dict[str, Any]) -> None:
    if header["format"] != FORMAT:
        raise DamagedArchiveError
    if header["version"] not in range(1, FORMAT_VERSION + 1):
        raise FormatVersionError(
            f"it has model format {header['version']!r}, and this release reads up to format "
            f"{FORMAT_VERSION}. Upgrade genrefacet, or train the model again."
        )
    if not is_method(header["method"]):
        raise FormatVersionError(
            f"its method, {header['method']!r}, is unknown to this release. "
            "Upgrade genrefacet, or train the model again."
        )


def _classes(header: dict[str, Any]) -> tuple[str, ...]:
    classes = tuple(header["classes"])
    if not classes or not all(isinstance(label, str) for label in classes):
        raise DamagedArchiveError
    return classes
