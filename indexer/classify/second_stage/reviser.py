"""From the evidence on a page to its genre, and from both to its topic."""

from dataclasses import dataclass

import numpy as np

from ...core.schemes import GENRE, TOPIC, schemes
from ..default.network import Network, restore_network
from ..methods import softmax
from ..model_archive import pack, unpack
from .evidence import ADDRESS, ALIKE, OWN_PROSE, SITE, Evidence
from .forest import Forest, restore_forest

GENRES, TOPICS = (sorted(schemes()[facet]) for facet in (GENRE, TOPIC))
_GENERAL = np.eye(len(TOPICS))[TOPICS.index("general")]
_ARTICLES = [GENRES.index(genre) for genre in ("news", "blog", "knowledge", "discussion")]
_FORM = GENRES.index("form")
_AMPLE_PROSE = 9  # the logarithm of about 8,000 bytes
_LEAST = 0.005  # added to a probability, so that no one voice can rule a label out
_FARTHEST = 4  # standard deviations
_MANY_PEERS = 8  # the training sites seldom have more


def evidence_columns(evidence: Evidence) -> np.ndarray:
    opinions, numbers, context = evidence.opinions, evidence.numbers, evidence.context
    return np.hstack(
        [
            np.sqrt(opinions).reshape(len(opinions), -1),
            np.log1p(evidence.peers.clip(max=_MANY_PEERS)),
            *(context[:, 0], context[:, 1 + ALIKE]),
            *(numbers[:, 0], numbers[:, 0] - numbers[:, 1 + SITE], numbers[:, 1 + ALIKE]),
        ]
    )


def standardised(columns: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return ((columns - mean) / spread).clip(-_FARTHEST, _FARTHEST)


def genre_voices(
    opinions: np.ndarray, columns: np.ndarray, network: Network, forest: Forest
) -> np.ndarray:
    """Pages by classes by voices: log-probabilities by the page, its peers and the two models."""
    learnt = softmax(network.scores(columns)), forest.probabilities(columns)
    return np.log(
        np.stack([*opinions[..., : len(GENRES)].swapaxes(0, 1), *learnt], axis=2) + _LEAST
    )


def topic_voices(evidence: Evidence, genres: np.ndarray) -> np.ndarray:
    """For a page that has content. The less prose it has, the more its site decides.

    Each voice has the sign that lets its weight be positive. A network and a forest learn the
    topics of the training sites instead, and do worse.
    """
    topics = evidence.opinions[..., len(GENRES) :]
    page, site, address = (np.log(topics[:, view] + _LEAST) for view in (0, 1 + SITE, 1 + ADDRESS))
    prose = (evidence.context[:, 0, [OWN_PROSE]] / _AMPLE_PROSE).clip(max=1)
    article, form = genres[:, _ARTICLES].sum(axis=1, keepdims=True), genres[:, [_FORM]]
    voices = (
        *(page * prose, site * prose, site * (1 - prose), address),
        *(page * article, -site * article),
        -topics[:, 1 + SITE],  # the template has already spoken for the site's main topic
        *(-_GENERAL * np.ones_like(form), _GENERAL * form),
    )
    return np.stack(voices, axis=2)


def topic_chances(voices: np.ndarray, blend: np.ndarray, genres: np.ndarray) -> np.ndarray:
    empty = genres[:, [GENRES.index("error")]]  # and so about nothing, whatever its menus say
    return (1 - empty) * softmax((voices * blend).sum(axis=2)) + empty * _GENERAL


@dataclass(frozen=True, slots=True)
class Reviser:
    mean: np.ndarray
    spread: np.ndarray
    network: Network
    forest: Forest
    genre_blend: np.ndarray  # a weight for each voice
    topic_blend: np.ndarray

    def probabilities(self, evidence: Evidence) -> dict[str, np.ndarray]:
        columns = standardised(evidence_columns(evidence), self.mean, self.spread)
        said = genre_voices(evidence.opinions, columns, self.network, self.forest)
        genres = softmax((said * self.genre_blend).sum(axis=2))
        topics = topic_chances(topic_voices(evidence, genres), self.topic_blend, genres)
        return {GENRE: genres, TOPIC: topics}

    def packed(self) -> bytes:
        arrays = {
            "scale": np.array([self.mean, self.spread]),
            "genre_blend": self.genre_blend,
            "topic_blend": self.topic_blend,
        }
        return pack({}, arrays | self.network.arrays() | self.forest.arrays())


def unpack_reviser(content: bytes) -> Reviser:
    _, arrays = unpack(content)
    network = restore_network(arrays, len(GENRES))
    (mean, spread), forest = arrays["scale"], restore_forest(arrays)
    return Reviser(mean, spread, network, forest, arrays["genre_blend"], arrays["topic_blend"])
