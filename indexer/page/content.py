"""A page taken apart: what features, signals and word zones are computed from."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress

from .extractors.extraction import Extraction, Metadata
from .headline import better_title
from .regions.layout import Element, Layout
from .regions.lines import Lines, measure_lines
from .regions.main_text import Regions, all_main, find_regions, selected_regions

FIELD_TAGS = ("input", "select", "textarea")


@dataclass(frozen=True, slots=True)
class Content:
    url: str
    html: str
    html_size: int
    layout: Layout
    lines: Lines
    regions: Regions
    metadata: Metadata
    tag_counts: Counter[str]
    main_text: str
    side_text: str
    menu_text: str
    own_text: str  # title, main text and side text
    own_objects: list[Element]  # those outside the menus
    own_links: list[str]


def gather(url: str, extraction: Extraction) -> Content:
    layout, metadata = extraction.layout, extraction.metadata
    lines = extraction.lines or measure_lines(layout)
    if extraction.is_selected:
        regions = selected_regions(layout)
    elif extraction.html:
        regions = find_regions(layout, lines, metadata.title)
    else:
        regions = all_main(lines)
    if extraction.html:
        metadata.title = better_title(url, metadata, layout, lines, regions)
    main_text, side_text, menu_text = (
        "\n".join(compress(layout.lines, mask.tolist()))
        for mask in (regions.main, regions.side, regions.menus)
    )
    is_own = regions.around_content()
    return Content(
        url,
        extraction.html or "",
        extraction.html_size,
        layout,
        lines,
        regions,
        metadata,
        Counter(layout.tags),
        main_text,
        side_text,
        menu_text,
        f"{metadata.title}\n{main_text}\n{side_text}",
        own_objects=[element for element in layout.objects if is_own[element[2]]],
        own_links=list(compress(layout.hrefs, map(is_own.__getitem__, layout.href_lines))),
    )


def field_types(objects: list[Element]) -> list[str]:
    """The type of each form field that a reader sees."""
    types = (
        (attributes.get("type") or "text").lower() if tag == "input" else tag
        for tag, attributes, _ in objects
        if tag in FIELD_TAGS
    )
    return [kind for kind in types if kind != "hidden"]
