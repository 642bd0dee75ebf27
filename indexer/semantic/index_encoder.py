"""The encoder that an index records, since only vectors of one model can be compared."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from ..core.errors import NeuralModelError
from ..stores.protocol import Store
from . import DEFAULT_ENCODER, WORD_TABLE
from .loading import load_encoder

if TYPE_CHECKING:
    from .vectors import Encoder

DEFAULT_PASSAGES = 8

_SHELVED = "encoder.json"
_SAME_MODEL = 0.97  # a cosine; another processor or a GPU rounds a little differently
_FIXED_TEXT = "A library lends books. 图书馆出借图书。"
_EMPTY_TEXTS = ("qjxvw", "kfpzd wrt", "hjklm", "mnbvc xz", "plmokn", "жщфх", "鑫淼焱", "垚犇")
_EMPTY_TEXTS += ("嗯", "某某", "其他", "the", "of", "item", "x", "…")
_GOOD_MATCHES = {
    "borrow books": "The library lends novels and magazines to its members.",
    "rain forecast": "Showers are expected tomorrow, with a storm in the evening.",
    "cheap flights": "The airline has cut its fares for the summer.",
    "看病预约": "患者可以通过电话提前挂号，按时到门诊就诊。",
    "足球比赛结果": "主队在决赛中以二比一获胜，夺得联赛冠军。",
    "如何做面包": "把面粉、酵母和水揉成面团，发酵后放入烤箱。",
}


@dataclass(frozen=True, slots=True)
class VectorOptions:
    """What is None stays as the index has it, or takes the default."""

    encoder: str | None = None
    max_passages: int | None = None


@dataclass(frozen=True, slots=True)
class IndexEncoder:
    name: str  # on the model hub, or a folder's absolute path
    max_passages: int  # of a page, that get a vector
    fingerprint: str  # its vector of a fixed text, which tells the model under any name
    emptiness: str  # the direction of texts that say nothing
    # Each model has its own range: from a query and any passage, to one and its answer.
    chance_cosine: float
    good_cosine: float

    def cosine_at(self, share: float) -> float:
        """So far up the model's range."""
        return self.chance_cosine + share * (self.good_cosine - self.chance_cosine)

    def load(self) -> "Encoder":
        if not _has_fingerprint(encoder := load_encoder(self.name), self.fingerprint):
            raise NeuralModelError(
                f"The model {self.name} has changed since it made the index's vectors. Give the "
                "earlier one to `index --encoder`, or index the crawl into a new index."
            )
        return encoder

    def query_vector(self, text: str) -> bytes:
        """Short texts all lean towards emptiness, which would put a bare title near any query."""
        from .vectors import turned_from

        return turned_from(self.load().query(text), b64decode(self.emptiness))


def stored_encoder(store: Store) -> IndexEncoder | None:
    saved = store.shelf.load(_SHELVED)
    return IndexEncoder(**orjson.loads(saved)) if saved else None


def record_encoder(store: Store, options: VectorOptions) -> None:
    """From now on every page gets vectors. Hold the writer."""
    before = stored_encoder(store)
    name = full_name(options.encoder or (before.name if before else DEFAULT_ENCODER))
    if before is None:
        after = _measured(name, options.max_passages or DEFAULT_PASSAGES)
    elif name != before.name and not _has_fingerprint(load_encoder(name), before.fingerprint):
        raise NeuralModelError(
            f"The vectors of {store.name} were made by {before.name}, so it cannot take those of "
            f"{name}. Leave out --encoder, or index the crawl into a new index."
        )
    elif options.max_passages not in (None, before.max_passages):
        raise NeuralModelError(
            f"{store.name} has vectors for {before.max_passages} passages a page. "
            "Leave out --max-passages, or index the crawl into a new index."
        )
    else:
        after = replace(before, name=name)  # the same model, perhaps in a new place
        after.load()
    if after != before:
        store.shelf.save(_SHELVED, orjson.dumps(after))


def full_name(name: str) -> str:
    """A folder is found again from any working directory."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if name != WORD_TABLE and folder.is_dir() else name


def _measured(name: str, max_passages: int) -> IndexEncoder:
    from .vectors import cosines, mean_direction, turned_from

    encoder = load_encoder(name)
    emptiness = mean_direction(list(map(encoder.query, _EMPTY_TEXTS)))
    fingerprint, *answers = encoder.passages([_FIXED_TEXT, *_GOOD_MATCHES.values()])
    queries = (turned_from(encoder.query(query), emptiness) for query in _GOOD_MATCHES)
    table = [cosines(query, b"".join(answers)) for query in queries]
    good = [row.pop(at) for at, row in enumerate(table)]
    chance = [cosine for row in table for cosine in row]
    return IndexEncoder(
        name,
        max_passages,
        fingerprint=b64encode(fingerprint).decode(),
        emptiness=b64encode(emptiness).decode(),
        chance_cosine=sum(chance) / len(chance),
        good_cosine=sum(good) / len(good),
    )


@lru_cache(maxsize=8)
def _has_fingerprint(encoder: "Encoder", fingerprint: str) -> bool:
    from .vectors import cosines

    recorded, [own] = b64decode(fingerprint), encoder.passages([_FIXED_TEXT])
    return len(recorded) == len(own) and cosines(own, recorded)[0] >= _SAME_MODEL
