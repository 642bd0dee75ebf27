"""Known sections, from a label file, and the scores of a site map against them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..core.errors import InputError
from ..core.urls import id_for
from ..sources.label_files import read_labels
from .options import SECTION
from .scoring import Scores, score
from .sections import SiteMap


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


def scores_against(truth: Mapping[str, str], sites: Sequence[SiteMap]) -> dict[str, Scores]:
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
