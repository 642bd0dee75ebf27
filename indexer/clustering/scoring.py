"""How well clusters match known sections."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass


@dataclass(frozen=True, slots=True)
class Scores:
    pages: int
    clusters: int
    sections: int
    precision: float  # Dykhanov and Guk's: the mean over clusters, each against its best section
    recall: float
    bcubed_precision: float  # the mean over pages
    bcubed_recall: float
    bcubed_f: float

    def to_json(self) -> dict[str, float]:
        return {name: round(value, 4) for name, value in asdict(self).items()}


def score(clusters: Sequence[Hashable], sections: Sequence[Hashable]) -> Scores:
    """Each page's cluster and its true section. There must be a page."""
    shared = Counter(zip(clusters, sections, strict=True))
    found, true = Counter(clusters), Counter(sections)
    # A cluster is matched to the section that has most of its pages; of two, to the smaller.
    best: dict[Hashable, tuple[int, float]] = {}
    for (cluster, section), pages in shared.items():
        best[cluster] = max(best.get(cluster, (0, 0.0)), (pages, pages / true[section]))
    precision = sum(n * n / found[cluster] for (cluster, _), n in shared.items()) / len(clusters)
    recall = sum(n * n / true[section] for (_, section), n in shared.items()) / len(clusters)
    return Scores(
        pages=len(clusters),
        clusters=len(found),
        sections=len(true),
        precision=sum(best[cluster][0] / size for cluster, size in found.items()) / len(found),
        recall=sum(share for _, share in best.values()) / len(found),
        bcubed_precision=precision,
        bcubed_recall=recall,
        bcubed_f=2 * precision * recall / (precision + recall),
    )
