"""The default method: believe the site's own outline where it has one, and infer one if not."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..trails import Trail, address_parts, breadcrumb_trails
from .categories import under_category_folder
from .cluster_options import Signal
from .inferred_trails import families_of, inferred_trails
from .outline import HANDY, Outline, Part, is_borne_out, labels_of
from .site_graph import Site
from .vectors import summing

BREADCRUMBS, PATHS, INFERRED = Signal.BREADCRUMBS, Signal.PATHS, "links, templates and text"
CATEGORIES = "the categories that its pages name"

_TELLING = 0.3  # the share of pages that an outline must set apart from its largest section
_AGREED = 0.8
_MOST_JOINED = 400
_PARAMETERS_TRIED = 5
_FLAT_SHARE = 0.3


@dataclass(frozen=True, slots=True)
class Division:
    basis: str  # what the sections were drawn from
    outline: Outline
    parts: list[Part]

    @property
    def told_apart(self) -> float:
        """The share of pages that are in a section, and not in the largest."""
        sizes = [len(part.rows) for part in self.parts if part.trail]
        return (sum(sizes) - max(sizes, default=0)) / self.outline.site.size


def divide(site: Site) -> Division:
    """Breadcrumbs are written for readers, so they come before paths, and paths before guesses."""
    paths = [()] * site.size if PATHS in site.ignored else _address_trails(site)
    filed = None if PATHS in site.ignored else _filed_by_category(site, paths)
    stated = [_division(CATEGORIES if filed else PATHS, Outline(site, filed or paths, True))]
    if BREADCRUMBS not in site.ignored:
        crumbs = breadcrumb_trails(_without_menus(site))
        if (holders := sum(map(bool, crumbs))) >= _TELLING * site.size:
            division = _division(BREADCRUMBS, Outline(site, _completed(crumbs, filed or paths)))
            too_coarse = filed and stated[0].told_apart > division.told_apart + _TELLING / 2
            stated.insert(0 if 2 * holders >= site.size and not too_coarse else 1, division)
    best = max(stated, key=lambda division: min(division.told_apart, _TELLING))
    if best.told_apart < _TELLING:
        inferred = _division(INFERRED, Outline(site, inferred_trails(site)))
        if inferred.told_apart > 2 * best.told_apart and not _keeps_whole(best, inferred):
            best = inferred
    elif best.basis == PATHS:
        best = _with_numbered_folders_joined(best)
    return replace(best, parts=_with_strays_placed(site, best.parts))


def _division(basis: str, outline: Outline) -> Division:
    return Division(basis, outline, outline.cut())


def _with_numbered_folders_joined(division: Division) -> Division:
    """Some systems give every list a numbered folder, and only its menu says where it belongs."""
    site, parts = division.outline.site, division.parts
    numbered = sum(len(part.rows) for part in parts if part.trail and part.trail[-1].isdigit())
    if 2 * numbered < site.size or not 2 * HANDY < len(parts) <= _MOST_JOINED:
        return division
    groups = labels_of(parts)
    pairs = zip(families_of(site, groups).tolist(), groups.tolist(), strict=True)
    joined = _division(INFERRED, Outline(site, [(str(family), str(g)) for family, g in pairs]))
    return joined if len(joined.parts) < len(parts) and joined.told_apart >= _TELLING else division


def _keeps_whole(stated: Division, inferred: Division) -> bool:
    """Whether a site just has one very large section, which nothing else divides either."""
    largest = max(stated.parts, key=lambda part: len(part.rows))
    pieces = [np.intersect1d(part.rows, largest.rows) for part in inferred.parts]
    return stated.told_apart > 0 and max(map(len, pieces)) > _AGREED * len(largest.rows)


def _address_trails(site: Site) -> list[Trail]:
    """A parameter that sorts the site outranks the path, which then only names a script."""
    paths, parameters = zip(*(address_parts(page.url) for page in site.pages), strict=True)
    rows: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, own in enumerate(parameters):
        for parameter in dict.fromkeys(own):
            rows[parameter.partition("=")[0]][parameter].append(row)
    sorting = {
        name: [np.array(own) for own in values.values() if len(own) >= site.smallest]
        for name, values in rows.items()
    }
    reach = {name: sum(map(len, groups)) for name, groups in sorting.items() if len(groups) > 1}
    tried = sorted(reach, key=lambda name: (-reach[name], len(sorting[name]), name))
    names = [name for name in tried[:_PARAMETERS_TRIED] if is_borne_out(site, sorting[name])]
    trails = []
    for path, own in zip(paths, parameters, strict=True):
        steps = [step for name in names for step in own if step.startswith(f"{name}=")]
        trails.append((*path[:-1], *steps, *path[-1:]))
    return trails


def _filed_by_category(site: Site, paths: Sequence[Trail]) -> list[Trail] | None:
    """A shop keeps all products in one folder, and a blog all posts. Each then names its place."""
    lists = [under_category_folder(path) for path in paths]
    named = [page.category for page in site.pages]
    linked: defaultdict[int, set[Trail]] = defaultdict(set)
    for source, target in zip(*site.telling_links.nonzero(), strict=True):
        if lists[target]:
            linked[source].add(lists[target])
    for row, categories in linked.items():
        deepest = max(categories, key=len)
        if not named[row] and all(deepest[: len(other)] == other for other in categories):
            named[row] = deepest
    # A class name gives only a category's last step, and its list's address gives the others.
    whole = {trail[-1:]: trail for trail in sorted(filter(None, lists), key=len)}
    folders = Counter(path[:-1] for row, path in enumerate(paths) if named[row] and not lists[row])
    flat = {folder for folder, pages in folders.items() if pages >= _FLAT_SHARE * site.size}
    filed = [
        own or (whole.get(name, name) if name and path[:-1] in flat else path)
        for own, name, path in zip(lists, named, paths, strict=True)
    ]
    moved = {name for name, path in zip(named, paths, strict=True) if name and path[:-1] in flat}
    return filed if len(moved) > 1 else None


def _without_menus(site: Site) -> list[Trail]:
    """A menu can look like breadcrumbs, but it stays the same on the pages that it leads to."""
    steps: defaultdict[Trail, set[int]] = defaultdict(set)
    for page in site.pages:
        if page.own_step is not None and page.own_step < len(page.breadcrumbs) - 1:
            steps[page.breadcrumbs].add(page.own_step)
    return [() if len(steps[page.breadcrumbs]) > 1 else page.breadcrumbs for page in site.pages]


def _completed(crumbs: Sequence[Trail], paths: Sequence[Trail]) -> list[Trail]:
    """A page with no breadcrumbs takes those of its folder, or else goes by its path."""
    filed: defaultdict[Trail, Counter[Trail]] = defaultdict(Counter)
    for trail, path in zip(crumbs, paths, strict=True):
        for depth in range(1, len(path) + 1 if trail else 0):
            filed[path[:depth]].update(trail[:steps] for steps in range(len(trail) + 1))
    wanted = {
        path: next((path[:n] for n in range(len(path), 0, -1) if path[:n] in filed), ())
        for trail, path in zip(crumbs, paths, strict=True)
        if not trail
    }
    agreed = {folder: _agreed(filed[folder]) for folder in set(wanted.values())}
    return [
        trail or agreed[wanted[path]] or path[len(wanted[path]) :]
        for trail, path in zip(crumbs, paths, strict=True)
    ]


def _agreed(trails: Counter[Trail]) -> Trail:
    return max(
        (t for t, pages in trails.items() if pages >= _AGREED * trails[()]), key=len, default=()
    )


def _with_strays_placed(site: Site, parts: Sequence[Part]) -> list[Part]:
    """A page in no section joins the one that nearly all its links are with, if there is one."""
    is_stray = [p.rest and (not p.trail or len(p.rows) < site.smallest) for p in parts]
    kept = [part for part, stray in zip(parts, is_stray, strict=True) if not stray]
    if not kept or len(kept) == len(parts):
        return list(parts)
    labels = np.full(site.size, len(kept))
    for number, part in enumerate(kept):
        labels[part.rows] = number
    strays = np.flatnonzero(labels == len(kept))
    links = (site.telling_links + site.telling_links.T)[strays]
    votes = (links @ summing(labels).T)[:, : len(kept)]
    total = np.asarray(links.sum(axis=1)).ravel()
    sure = votes.max(axis=1).toarray().ravel() > _AGREED * total
    labels[strays[sure]] = np.asarray(votes.argmax(axis=1)).ravel()[sure]
    placed = [replace(part, rows=np.flatnonzero(labels == n)) for n, part in enumerate(kept)]
    return placed if sure.all() else [*placed, Part(strays[~sure], rest=True)]
