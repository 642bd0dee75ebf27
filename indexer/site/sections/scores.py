"""How well clusters match known sections."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ...core.errors import InputError
from ...core.urls import id_for
from ...sources.label_files import read_labels
from .cluster_options import SECTION
from .site_map import SiteMap


@dataclass(frozen=True, slots=True)
class SectionScores:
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


def score(clusters: Sequence[Hashable], sections: Sequence[Hashable]) -> SectionScores:
    """Each page's cluster and its true section. There must be a page."""
    shared = Counter(zip(clusters, sections, strict=True))
    found, true = Counter(clusters), Counter(sections)
    # A cluster is matched to the section that has most of its pages; of two, to the smaller.
    best: dict[Hashable, tuple[int, float]] = {}
    for (cluster, section), pages in shared.items():
        best[cluster] = max(best.get(cluster, (0, 0.0)), (pages, pages / true[section]))
    precision = sum(n * n / found[cluster] for (cluster, _), n in shared.items()) / len(clusters)
    recall = sum(n * n / true[section] for (_, section), n in shared.items()) / len(clusters)
    return SectionScores(
        pages=len(clusters),
        clusters=len(found),
        sections=len(true),
        precision=sum(best[cluster][0] / size for cluster, size in found.items()) / len(found),
        recall=sum(share for _, share in best.values()) / len(found),
        bcubed_precision=precision,
        bcubed_recall=recall,
        bcubed_f=2 * precision * recall / (precision + recall),
    )


def read_truth(path: Path) -> dict[str, str]:
    """Page id to section, from the column `section`, or the only one beside the URL."""
    labels = read_labels(path)
    if SECTION not in labels.facets and len(labels.facets) != 1:
        raise InputError(f"{path} has no '{SECTION}' column. Name the columns: url,{SECTION}")
    column = SECTION if SECTION in labels.facets else labels.facets[0]
    truth: dict[str, str] = {}
    for row in labels.rows:
        section = row.labels.get(column)
        if section and truth.setdefault(id_for(row.url), section) != section:
            raise InputError(
                f"{path}, row {row.line}: {row.url} is already in another section. Keep one row."
            )
    if not truth:
        raise InputError(f"{path} puts no page in a section. Add rows of a URL and its section.")
    return truth


def scores_against(truth: Mapping[str, str], sites: Sequence[SiteMap]) -> dict[str, SectionScores]:
    """`scores`, and for the paper's method `scores_before_text`, on the pages that both know."""
    known = [
        (site, section.name, page.id)
        for site in sites
        for section in site.sections
        for page in section.pages
        if page.id in truth
    ]
    if not known:
        return {}
    sections = [(site.host, truth[page]) for site, _, page in known]
    scores = {"scores": score([name for _, name, _ in known], sections)}
    before = [(site.host, site.before_text[page]) for site, _, page in known if site.before_text]
    return {"scores_before_text": score(before, sections), **scores} if before else scores
