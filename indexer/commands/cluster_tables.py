"""Sections and their scores, for the terminal."""

from collections.abc import Mapping, Sequence

from rich.table import Column, Table
from rich.text import Text

from ..site.sections.scores import SectionScores
from ..site.sections.site_map import Section, SiteMap
from .output import console, counted, printable

_SHOWN_HOSTS = 10
_SHOWN_SECTIONS = 50
_SHOWN_GENRES = 3
_BAR_CELLS = 10
_STEPS = {"scores_before_text": "links alone", "scores": "after text"}


def print_sites(sites: Sequence[SiteMap]) -> None:
    for site in sites[:_SHOWN_HOSTS]:
        found = f"{counted(site.size, 'page')} in {counted(len(site.sections), 'section')}"
        basis = f", by {site.basis}" if len(site.sections) > 1 else ""
        console().print(
            Text.assemble((printable(site.host or "Files"), "bold"), f"  {found}{basis}")
        )
        console().print()
        for section in site.sections[:_SHOWN_SECTIONS]:
            _print_section(section, site)
        _print_left_out(len(site.sections) - _SHOWN_SECTIONS, "smaller section")
    _print_left_out(len(sites) - _SHOWN_HOSTS, "smaller host")


def _print_section(section: Section, site: SiteMap) -> None:
    size = len(section.pages)
    bar = "■" * max(1, round(_BAR_CELLS * size / len(site.sections[0].pages)))
    genres = list(section.genres.items())[:_SHOWN_GENRES]
    mix = ", ".join(f"{genre} {pages / size:.0%}" for genre, pages in genres)
    indent = " " * 8
    lines = [
        Text.assemble(f"{size:>6,}  ", (printable(section.name), "bold"), "  ", (bar, "cyan")),
        Text.assemble(indent, printable(" · ".join(section.keywords))),
        Text.assemble(indent, (printable(mix), "green")),
        *(
            Text.assemble(indent, "- ", printable(title and f"{title}  "), (printable(url), "dim"))
            for url, title in section.typical
        ),
    ]
    for line in lines:
        if line.plain.strip():
            # On a terminal a long line is cut; in a file it stays whole.
            cut = console().is_terminal
            console().print(line, no_wrap=True, overflow="ellipsis" if cut else "ignore", crop=cut)
    console().print()


def _print_left_out(number: int, noun: str) -> None:
    if number > 0:
        console().print(f"And {counted(number, noun)}: --json and --report have them all.\n")


def print_section_scores(scores: Mapping[str, SectionScores]) -> None:
    if not scores:
        return
    final = scores["scores"]
    known = f"{counted(final.sections, 'known section')} of {counted(final.pages, 'page')}"
    console().print(f"Against {known}", style="bold")
    heads = ("clusters", "precision", "recall", "B³ precision", "B³ recall", "B³ F")
    table = Table("", *(Column(head, justify="right") for head in heads), box=None, pad_edge=False)
    for key, s in scores.items():
        figures = (s.precision, s.recall, s.bcubed_precision, s.bcubed_recall, s.bcubed_f)
        step = _STEPS[key] if len(scores) > 1 else ""
        table.add_row(step, f"{s.clusters:,}", *(f"{figure:.3f}" for figure in figures))
    console().print(table)
