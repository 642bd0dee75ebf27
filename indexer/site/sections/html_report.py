"""Site maps as one HTML page that needs no other file, no script and no network."""

from collections import Counter
from collections.abc import Sequence

from ...core.templates import templates_beside
from .diagram import draw
from .site_map import SiteMap

_HOSTS_DRAWN = 30
_PAGES_LISTED = 200
_NEIGHBOURS = 4
_COLOURS = (
    "#3b7dd8", "#e8853a", "#3fa66b", "#d1495b", "#8e6bbf", "#d4b62c", "#2bb3c0", "#e377b8",
    "#a9805b", "#7a9a3a", "#40587e", "#f2a9a0", "#9ec5ee", "#a8d8b0", "#7d2f4f", "#c9b6e8",
)  # fmt: skip
_GREY = "#98a2b0"


def render_site_maps(sites: Sequence[SiteMap]) -> str:
    templates = templates_beside(__file__)
    colours = dict(zip(_genres(*sites), _COLOURS, strict=False))
    templates.filters["colour"] = lambda genre: colours.get(genre, _GREY)
    templates.filters["counted"] = lambda n, noun: f"{n:,} {noun}{'' if n == 1 else 's'}"
    templates.tests["on_the_web"] = lambda url: url.lower().startswith(("http://", "https://"))
    return templates.get_template("site_map.html").render(
        sites=sites,
        draw=draw,
        genres_of=_genres,
        neighbours=_neighbours,
        hosts_drawn=_HOSTS_DRAWN,
        pages_listed=_PAGES_LISTED,
    )


def _genres(*sites: SiteMap) -> list[str]:
    """The commonest first."""
    pages: Counter[str] = Counter()
    for site in sites:
        for section in site.sections:
            pages.update(section.genres)
    return [genre for genre, _ in pages.most_common()]


def _neighbours(site: SiteMap) -> list[list[tuple[int, int]]]:
    """For each section, those that it links to most, with the number of links."""
    targets: list[Counter[int]] = [Counter() for _ in site.sections]
    for (source, target), links in site.links.items():
        targets[source][target] = links
    return [counts.most_common(_NEIGHBOURS) for counts in targets]
