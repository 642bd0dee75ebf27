"""Trails for a site that states none: groups by links, and families of groups by content.

Links find what one list holds. Templates and words tell which lists belong together, and place
the pages that nothing links to. Each is trusted as far as the other agrees with it.
"""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from ..trails import Trail
from .outline import COHESIVE, HANDY
from .site_graph import Site
from .vectors import (
    Matrix,
    cohesion,
    communities,
    k_means,
    main_directions,
    members_of,
    renumbered,
    scale_columns,
    squared_lengths,
    summing,
    unit_rows,
)

_UNLINKED = -1
_MOST_GROUPS = 400
_CARRIED = 0.1
_FEW = 10
_MOST_MEANS = 40
_DIRECTIONS = 25
_SEALED = 0.8
_COARSER = 0.5
_FAMILY_LIKENESS = 0.5
_UNPROVEN = 0.02  # the weight of a line or word on which the links have nothing to say


def inferred_trails(site: Site) -> list[Trail]:
    """For each page its family, then its group if it has one. The steps are mere numbers."""
    groups = link_groups(site)
    linked = groups != _UNLINKED
    if cohesion(site.content[linked], groups[linked]) >= COHESIVE:
        content = _agreeing_content(site, groups)
    elif not _are_sealed(site, groups) and _has_kinds(site.content):
        groups, content = np.full(site.size, _UNLINKED), site.content
    else:
        return _trails(_linked_families(site, groups), groups)
    units = groups.copy()
    loose = np.flatnonzero((groups == _UNLINKED) & (content.getnnz(axis=1) > 0))
    units[loose] = groups.max() + 1 + _alike(content[loose])
    placed = units != _UNLINKED
    families = np.full(site.size, _UNLINKED)
    families[placed] = _families(content[placed], renumbered(units[placed]))
    return _trails(families, groups)


def _trails(families: np.ndarray, groups: np.ndarray) -> list[Trail]:
    pairs = zip(families.tolist(), groups.tolist(), strict=True)
    return [tuple(str(step) for step in pair if step != _UNLINKED) for pair in pairs]


def families_of(site: Site, groups: np.ndarray) -> np.ndarray:
    """For each page, the family of its group."""
    return _families(_agreeing_content(site, groups), groups)


def subdivided(site: Site, rows: np.ndarray) -> list[np.ndarray]:
    """A section in pieces: by its links if they reach most of it, or else in two by content."""
    if len(rows) < 2 * site.smallest:
        return [rows]
    labels = link_groups(site, rows)
    if 2 * np.bincount(labels + 1).max() > len(rows) or len(set(labels)) > HANDY:
        labels = k_means(main_directions(site.content[rows], _DIRECTIONS), 2)
    pieces = [rows[members] for members in members_of(labels)]
    return pieces if min(map(len, pieces)) >= site.smallest else [rows]


def link_groups(site: Site, rows: np.ndarray | None = None) -> np.ndarray:
    """The community of each page, or -1 if it has too few pages to be a section."""
    rows = np.arange(site.size) if rows is None else rows
    links, series = site.telling_links[rows][:, rows], renumbered(site.series[rows])
    # A link that many pages carry is part of a template. Here it would tie them all together.
    links = scale_columns(links, links.getnnz(axis=0) <= max(_CARRIED * len(rows), _FEW))
    # A long list is one node, or modularity would cut it into runs of pages.
    graph = summing(series) @ (links + links.T) @ summing(series).T
    groups = communities(graph)[series]
    sizes = np.bincount(groups)
    kept = np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]
    return np.where(np.isin(groups, kept[sizes[kept] >= site.smallest]), groups, _UNLINKED)


def _are_sealed(site: Site, groups: np.ndarray) -> bool:
    """Whether the groups hold most pages and few links leave them, which chance does not give."""
    source, target = site.telling_links.nonzero()
    within = (groups[source] == groups[target]) & (groups[source] != _UNLINKED)
    weights = site.telling_links.data
    return np.mean(groups != _UNLINKED) > 0.5 and weights[within].sum() > _SEALED * weights.sum()


def _linked_families(site: Site, groups: np.ndarray) -> np.ndarray:
    """Modularity cuts a large section in pieces, which a coarser search joins again."""
    labels = renumbered(groups)
    graph = summing(labels) @ (site.telling_links + site.telling_links.T) @ summing(labels).T
    return np.where(groups == _UNLINKED, _UNLINKED, communities(graph, _COARSER)[labels])


def _agreeing_content(site: Site, groups: np.ndarray) -> Matrix:
    """A section's own menu follows the links; the layout of a list or a stray word does not."""
    linked = groups != _UNLINKED
    labels = renumbered(groups[linked])
    blocks = [
        scale_columns(block, _explained(block[linked], labels) ** 2 + _UNPROVEN)
        for block in (unit_rows(site.templates), site.words)
    ]
    return unit_rows(sparse.hstack(blocks, format="csr"))


def _explained(matrix: Matrix, labels: np.ndarray) -> np.ndarray:
    """For each column, the share of its variance that the groups explain beyond chance."""
    present = matrix.sign()
    sizes, holders = np.bincount(labels), present.getnnz(axis=0)
    of_the_mean = holders.astype(float) ** 2 / len(labels)
    between = (summing(labels) @ present).power(2).T @ (1 / sizes) - of_the_mean
    share = between / (holders - of_the_mean).clip(1e-9)
    chance = len(sizes) / len(labels)
    return ((share - chance) / (1 - chance)).clip(0, 1)


def _alike(content: Matrix) -> np.ndarray:
    """More clusters than there can be sections, since families join them again."""
    k = min(_MOST_MEANS, round(content.shape[0] ** 0.5))
    return k_means(main_directions(content, min(k, _DIRECTIONS)), k)


def _has_kinds(content: Matrix) -> bool:
    """Whether clusters found in one half of the columns show in the other half too."""
    return cohesion(content[:, 1::2], _alike(unit_rows(content[:, ::2]))) >= COHESIVE


def _families(content: Matrix, units: np.ndarray) -> np.ndarray:
    """Join the units that differ from the site's average page in the same way."""
    sizes = np.bincount(units).astype(float)
    if len(sizes) < 2:
        return units
    sums = summing(units) @ content
    likeness = (sums @ sums.T).toarray() / np.outer(sizes, sizes)
    # A page is always like itself, which would make a small unit seem unlike every other.
    selves = np.bincount(units, squared_lengths(content))
    within = (squared_lengths(sums) - selves) / (sizes * (sizes - 1)).clip(1)
    np.fill_diagonal(likeness, np.where(sizes > 1, within, selves))
    # What all pages share tells nothing: it is about what the less alike units share.
    likeness -= np.quantile(likeness[np.triu_indices(len(sizes), 1)], 0.1) * (len(sizes) > 2)
    lengths = np.sqrt(likeness.diagonal().clip(1e-9))
    distances = 1 - (likeness / np.outer(lengths, lengths)).clip(-1, 1)
    tree = linkage(distances[np.triu_indices(len(sizes), 1)], "average")
    return fcluster(tree, 1 - _FAMILY_LIKENESS, "distance")[units]
