"""What a site says about one of its pages, as columns for the second stage.

A page's peers are those that are built or filed like it. They are nearly always of one genre, so
their mean is a steadier reading of the page than its own numbers are.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from ...core.document import Document, SiteContext
from ...core.labels import Prediction
from ...core.urls import plain_url
from ...page.features.outline import name_cues
from ..default.columns import Numbers

SITE, LAYOUT, ALIKE, ADDRESS, SECTION = PEERS = range(5)
OWN_PROSE = 3  # the column of the context for the bytes outside the template and links
# Peers speak through this many pages at most, the first by id. That is about as many as the
# training sites have, and a new page of a large site then seldom changes what is said of others.
_MOST_PEERS = 32
_OWN_WEIGHT = 0.5  # of the page in the mean of its peers, who may be none
_OPENING = 300  # characters by which two pages have the same text
_NUMBER = re.compile(r"\d+")
_SLUG = re.compile(r"[^/]*(?:[-_%][^/]*){2}")
_VALUE = re.compile(r"=[^&]*")
_PRICE = re.compile(r"[$£€¥￥] ?\d|\d元")

# For each document, what the shipped models say of its page alone, by facet.
Opinions = Callable[[Sequence[Document]], Sequence[Mapping[str, Prediction]]]


@dataclass(frozen=True, slots=True)
class Evidence:
    """Each array is pages by views by columns. View 0 is the page, and the rest are its PEERS."""

    opinions: np.ndarray  # each facet's probabilities, side by side
    numbers: np.ndarray  # of the page as it was parsed
    context: np.ndarray  # of the page without its template, and of what the site calls it
    peers: np.ndarray  # pages by PEERS: how many there are


class SiteReader:
    """`sample` is some of a site's documents, each with its context."""

    def __init__(
        self,
        sample: Sequence[Document],
        opinions: Opinions,
        classes: Mapping[str, Sequence[str]],
        numbers: Numbers,
    ) -> None:
        self._opinions, self._classes, self._numbers = opinions, classes, numbers
        self._openings = Counter(_own_text(document)[:_OPENING] for document in sample)
        distinct: dict[tuple[str, str], Document] = {}
        for document in sorted(sample, key=lambda document: document.card.id):
            if document.page.has_html:
                distinct.setdefault(_content(document), document)
        speakers: list[Document] = []
        self._peers: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        for document in distinct.values():
            if keys := [k for k in _peer_keys(document) if len(self._peers[k]) < _MOST_PEERS]:
                for key in keys:
                    self._peers[key].append(len(speakers))
                speakers.append(document)
        self._place_of = {_content(one): place for place, one in enumerate(speakers)}
        self._rows = self._measure(speakers)
        self._known = dict(zip((one.card.id for one in speakers), self._rows, strict=True))
        self._sums = {key: self._rows[places].sum(axis=0) for key, places in self._peers.items()}

    def evidence(self, documents: Sequence[Document]) -> Evidence:
        others = iter(self._measure([one for one in documents if one.card.id not in self._known]))
        rows = np.array(
            [
                self._known[d.card.id] if d.card.id in self._known else next(others)
                for d in documents
            ]
        )
        sums = np.zeros((len(rows), len(PEERS), rows.shape[1]), np.float32)
        counts = np.zeros((len(rows), len(PEERS)), np.float32)
        for at, document in enumerate(documents):
            own = self._place_of.get(_content(document), -1)
            for key in _peer_keys(document):
                if places := self._peers.get(key):
                    among = own in places
                    sums[at, key[0]] = self._sums[key] - (self._rows[own] if among else 0)
                    counts[at, key[0]] = len(places) - among
        means = (sums + _OWN_WEIGHT * rows[:, None]) / (counts[..., None] + _OWN_WEIGHT)
        views = np.concatenate([rows[:, None], means], axis=1)
        bounds = np.cumsum([sum(map(len, self._classes.values())), len(self._numbers.names)])
        opinions, numbers, context = np.split(views, bounds, axis=2)
        return Evidence(opinions.clip(0), numbers, context, counts)

    def _measure(self, documents: Sequence[Document]) -> np.ndarray:
        rows = [
            np.concatenate(
                [
                    *(
                        _spread(said.get(facet), classes)
                        for facet, classes in self._classes.items()
                    ),
                    self._numbers.of(document.page)[: len(self._numbers.names)],
                    self._context(document),
                ],
                dtype=np.float32,
            )
            for document, said in zip(documents, self._opinions(documents), strict=True)
        ]
        return np.array(rows)

    def _context(self, document: Document) -> list[float]:
        page, context = document.page, document.context or SiteContext()
        main = page.main_text if context.main_text is None else context.main_text
        own = _own_text(document)
        lines = own.split("\n", 400)[:400]
        linked = set(page.anchors)
        sizes = [len(line.encode(errors="replace")) for line in lines]
        plain = [size for line, size in zip(lines, sizes, strict=True) if line not in linked]
        counts = (
            *(len(main), sum(sizes), len(lines), sum(plain), len(plain)),
            *(max(plain, default=0), sum(sizes) - sum(plain), len(lines) - len(plain)),
            *(context.own_links, len(context.short_title), len(_PRICE.findall(own[:2000]))),
            min(self._openings[own[:_OPENING]], 4),
        )
        return [
            *np.log1p(counts).tolist(),
            len(main) / (len(page.main_text) + 1),
            len(own) / (min(len(page.text), 20_000) + 1),
            sum(plain) / (sum(sizes) + 1),
            context.in_menu,
            *name_cues(context.short_title or "".join(context.anchors[:1])),
            *name_cues("".join(context.anchors[:1] if context.in_menu else context.listed_in[:1])),
        ]


def _content(document: Document) -> tuple[str, str]:
    return document.page.title, document.page.main_text


def _own_text(document: Document) -> str:
    page, context = document.page, document.context or SiteContext()
    main = page.main_text if context.main_text is None else context.main_text
    side = page.side_text if context.side_text is None else context.side_text
    return f"{main[:8000]}\n{side[:4000]}".strip()


def _peer_keys(document: Document) -> list[tuple[int, str]]:
    group, shape = document.card.group, _url_shape(document.page.url)
    keys = [(SITE, ""), (LAYOUT, group), (ALIKE, f"{group} {shape}"), (ADDRESS, shape)]
    section = document.page.words.get("section")
    return [*keys, (SECTION, f"{group} {section}")] if section else keys


def _url_shape(url: str) -> str:
    """/news/2024/a-long-name.html?id=7 gives /news/0/*?id"""
    path, _, query = plain_url(url[:300]).partition("?")
    folder, _, name = _NUMBER.sub("0", path).rstrip("/").rpartition("/")
    shape = name if "0" in name and not _SLUG.match(name) else "*"
    return f"{folder}/{shape}?{_VALUE.sub('', query)}"


def _spread(said: Prediction | None, classes: Sequence[str]) -> list[float]:
    """An index keeps two labels of a prediction. The others share what is left."""
    if said is None:
        return [1 / len(classes)] * len(classes)
    known = {said.runner_up: said.runner_up_confidence, said.value: said.confidence}
    rest = max(0.0, 1 - said.confidence - said.runner_up_confidence) / (len(classes) - 2)
    return list(map(known.get, classes, repeat(rest)))
