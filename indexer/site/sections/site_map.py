"""Pages to named sections, host by host."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.urls import host_of
from . import paper_method
from .cluster_options import ClusterMethod, ClusterOptions
from .default_method import INFERRED, divide
from .descriptions import ALL_PAGES, Describer, section_names
from .granularity import resized
from .outline import Part, labels_of
from .site_graph import Site
from .site_pages import SitePage
from .vectors import members_of


@dataclass(frozen=True, slots=True)
class Section:
    name: str
    pages: tuple[SitePage, ...]  # by URL
    keywords: tuple[str, ...]
    genres: Mapping[str, int]  # commonest first
    typical: tuple[tuple[str, str], ...]  # URL and title


@dataclass(frozen=True, slots=True)
class SiteMap:
    host: str
    basis: str  # what the sections were drawn from
    sections: tuple[Section, ...]  # largest first
    links: Mapping[tuple[int, int], int]  # from a section to another, menus left out
    before_text: Mapping[str, int] | None = None  # the paper's first step: page id to cluster

    @property
    def size(self) -> int:
        return sum(len(section.pages) for section in self.sections)

    def clusters_json(self) -> Iterator[dict[str, Any]]:
        for section in self.sections:
            yield {
                "name": section.name,
                "host": self.host,
                "size": len(section.pages),
                "keywords": section.keywords,
                "genres": section.genres,
                "typical": [{"url": url, "title": title} for url, title in section.typical],
                "urls": [page.url for page in section.pages],
            }


def map_sites(pages: Iterable[SitePage], options: ClusterOptions) -> list[SiteMap]:
    """The largest host first. Where there are several, a section's name starts with its host."""
    hosts: defaultdict[str, list[SitePage]] = defaultdict(list)
    for page in pages:
        hosts[host_of(page.url)].append(page)
    ranked = sorted(hosts, key=lambda host: (-len(hosts[host]), host))
    maps = [_map_site(host, Site(hosts[host], options.ignored), options) for host in ranked]
    return maps if len(maps) == 1 else list(map(_under_its_host, maps))


def _under_its_host(site: SiteMap) -> SiteMap:
    host = site.host or "files"
    names = [f"{host}/{section.name}".removesuffix(f"/{ALL_PAGES}") for section in site.sections]
    named = (replace(section, name=n) for section, n in zip(site.sections, names, strict=True))
    return replace(site, sections=tuple(named))


def _map_site(host: str, site: Site, options: ClusterOptions) -> SiteMap:
    before_text = None
    if options.method == ClusterMethod.DEFAULT:
        division = divide(site)
        basis, parts = division.basis, resized(division.outline, division.parts, options.resolution)
    elif options.method == ClusterMethod.TEXT:
        basis, parts = "text", _parts(paper_method.by_text(site, options.resolution))
    else:
        basis, labels = "links", paper_method.by_links(site, options.resolution)
        if options.method == ClusterMethod.PAPER:
            before_text = {p.id: n for p, n in zip(site.pages, labels.tolist(), strict=True)}
            basis, labels = (
                "links, then text",
                paper_method.split_mixed(site, labels, options.resolution),
            )
        parts = _parts(labels)
    parts.sort(key=lambda part: (-len(part.rows), part.rows[0]))
    describer = Describer(site)
    names = section_names(parts, describer, stated=basis != INFERRED)
    sections = tuple(
        _section(name, part.rows, site, describer) for name, part in zip(names, parts, strict=True)
    )
    return SiteMap(host, basis, sections, _links_between(site, parts), before_text)


def _parts(labels: np.ndarray) -> list[Part]:
    return [Part(rows) for rows in members_of(labels)]


def _section(name: str, rows: np.ndarray, site: Site, describer: Describer) -> Section:
    pages = sorted((site.pages[row] for row in rows), key=lambda page: page.url)
    return Section(
        name=name,
        pages=tuple(pages),
        keywords=describer.keywords(rows),
        genres=dict(Counter(page.genre for page in pages if page.genre).most_common()),
        typical=tuple((site.pages[r].url, describer.title(r)) for r in describer.typical(rows)),
    )


def _links_between(site: Site, parts: Sequence[Part]) -> dict[tuple[int, int], int]:
    if len(parts) == 1:
        return {}
    labels = labels_of(parts)
    source, target = site.telling_links.nonzero()
    crossing = labels[source] != labels[target]
    source, target = source[crossing], target[crossing]
    # A link that many pages of other sections carry is in a menu too, if not on every page.
    own = np.bincount(target, minlength=site.size)[target] <= max(site.size / 5, 10)
    counts = Counter(zip(labels[source[own]].tolist(), labels[target[own]].tolist(), strict=True))
    return dict(sorted(counts.items()))
