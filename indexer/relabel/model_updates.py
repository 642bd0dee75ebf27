"""Changing an index's models: keeping what each was adapted from, and applying them."""

from collections import deque
from collections.abc import Sequence

import orjson

from ..classify.labeller import Labeller
from ..classify.model_file import Model, load_model
from ..core.iterators import Counted, Progress
from ..core.schemes import schemes
from ..stores.labelled_index import LabelledIndex
from ..stores.shelved import current_models, save_models, stored_labeller
from .changes import Change
from .labelled_writer import labelled_writer, raise_if_refused, saved_but_unfinished
from .ledger import read_ledger
from .reprediction import Reprediction

_ADAPTED = "adapted-models.json"  # facet to the fingerprints of its models that retraining made


def base_model(index: LabelledIndex, facet: str) -> Model:
    """The facet's model as it was before any retraining, so that adaptations do not pile up."""
    current = stored_labeller(index).model(facet)
    if current.fingerprint not in _adapted(index).get(facet, ()):
        return current
    if content := index.shelf.load(_base_name(facet)):
        return load_model(content, f"the first {facet} model of {index.name}")
    return Labeller().model(facet)


def save_adapted(index: LabelledIndex, base: Model, adapted: Model) -> None:
    """Hold the writer meanwhile. The order leaves `base_model` right if this stops halfway."""
    facet = base.facet
    if facet in schemes() and base.fingerprint == Labeller().model(facet).fingerprint:
        index.shelf.remove(_base_name(facet))
    else:
        index.shelf.save(_base_name(facet), base.content)
    known = _adapted(index)
    known[facet] = [*known.get(facet, ())[-1:], adapted.fingerprint]
    index.shelf.save(_ADAPTED, orjson.dumps(known))
    save_models(index, [adapted])


def _adapted(index: LabelledIndex) -> dict[str, list[str]]:
    return orjson.loads(index.shelf.load(_ADAPTED) or b"{}")


def _base_name(facet: str) -> str:
    return f"base-model-{facet.encode().hex()}"


def predict(
    index: LabelledIndex,
    change: Change,
    models: Sequence[Model] = (),
    *,
    shipped: bool = False,
    wait: float = 0,
    progress: Progress | None = None,
) -> Reprediction:
    """Make `models`, or with `shipped` the shipped ones, current, and apply all current models.

    This cannot be left to a running index command, which would go on with the old models.
    """
    with labelled_writer(index, wait=wait, progress=progress) as writer:
        number = index.log.append(change.to_entry())
        save_models(index, models, dropping=_dropped(models, shipped))
        with saved_but_unfinished(number):
            writer.commit()
        raise_if_refused(index, number, writer.refused)
        assert writer.repredicted is not None
        return writer.repredicted


def foresee_predict(
    index: LabelledIndex,
    models: Sequence[Model] = (),
    *,
    shipped: bool = False,
    progress: Progress | None = None,
) -> Reprediction:
    """What `predict` would count, with nothing written."""
    stored = stored_labeller(index)
    kept = [stored.model(f) for f in current_models(index) if f not in _dropped(models, shipped)]
    again = Reprediction(index, Labeller([*kept, *models]), read_ledger(index).overrides)
    deque(Counted(again, progress), maxlen=0)
    return again


def _dropped(models: Sequence[Model], shipped: bool) -> list[str]:
    given = {model.facet for model in models}
    return [facet for facet in schemes() if shipped and facet not in given]
