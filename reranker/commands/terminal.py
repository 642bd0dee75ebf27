"""Results for people: wrapped and coloured on a terminal, and plain whole lines in a pipe."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rich.cells import cell_len
from rich.text import Text

from ...indexer.commands.output import console, counted, printable
from ...indexer.core.schemes import GENRE, TOPIC, display_name
from ...indexer.text.analyzer import Analyzer
from ...indexer.text.normalise import UNSPACED, has_han
from ..marking import Marker
from ..options import SearchOptions
from ..reading import read_query
from ..results import Group, Hit, Results, Span

WIDEST = 100
SHOWN_VALUES = 5

_MARK = "bold yellow"
_INDENT = 5
# A line may break between Chinese characters, but not before the punctuation that follows one.
_UNBROKEN = re.compile(
    rf"[（“《「【]?(?:[{UNSPACED}]|[^\s{UNSPACED}，。、；：！？]{{1,30}}|\S)[，。、；：！？）”》」】…]{{0,3}}"
)


def print_results(results: Results, advice: str = "") -> None:
    lines = _page(results) if results.total else _nothing(results, advice)
    console().print(Text("\n").join(lines), soft_wrap=True)


def with_marks(results: Results, options: SearchOptions) -> Results:
    """Reranked hits with the query's words marked, which `rerank` itself spends no time on."""
    analyzer = Analyzer()
    marker = Marker(read_query(results.query, analyzer, options).selection, analyzer)

    def marked(hits: Sequence[Hit]) -> list[Hit]:
        spans = ({"title": marker.spans(h.title), "snippet": marker.spans(h.snippet)} for h in hits)
        return [replace(hit, highlights=at) for hit, at in zip(hits, spans, strict=True)]

    groups = [replace(group, hits=marked(group.hits)) for group in results.groups]
    return replace(results, groups=groups, hits=marked(results.hits))


def _nothing(results: Results, advice: str) -> Iterator[Text]:
    about = f" {printable(results.query)}" if results.query.strip() else ""
    yield Text(f"No page matches{about}. {advice}".strip())


def _page(results: Results) -> Iterator[Text]:
    lang = "zh" if has_han(results.query) else "en"
    yield from _summary(results)
    first = (results.page - 1) * results.size + 1
    for group in results.groups:
        yield from (Text(), _heading(group, results.group_by, lang))
        for number, hit in enumerate(group.hits, first):
            yield from _hit(hit, number, show_genre=results.group_by != GENRE)
    for number, hit in enumerate(results.hits, first):
        yield Text()
        yield from _hit(hit, number, show_genre=True)
    yield from _footer(results)


def _summary(results: Results) -> Iterator[Text]:
    line = Text(counted(results.total, "page"), "bold")
    if results.query.strip():
        line.append(f" for {printable(results.query)}")
    if results.intent:
        line.append(f"  (looking for {results.intent})", "not bold dim")
    yield from _wrapped(line)
    if results.relaxed:
        yield Text("No page matches in full. These are the nearest.", "yellow")
    for facet in (GENRE, TOPIC):
        grouped = results.view == "groups" and facet == results.group_by
        if results.facets.get(facet) and not grouped:
            yield from _wrapped(_counts(facet, results.facets[facet]))


def _counts(facet: str, counts: Mapping[str, int]) -> Text:
    shown = [f"{value} {count:,}" for value, count in list(counts.items())[:SHOWN_VALUES]]
    if len(counts) > SHOWN_VALUES:
        shown.append(f"{len(counts) - SHOWN_VALUES} more")
    return Text(printable(f"{facet}: {' · '.join(shown)}"), "dim")


def _heading(group: Group, facet: str, lang: str) -> Text:
    """The name to read, then the key to type."""
    name = display_name(facet, group.value, lang) or f"No {facet}"
    key = f" {group.value}" if group.value and name.lower() != group.value.lower() else ""
    heading = Text.assemble(
        (printable(name), "bold cyan"), (f"{key} · {counted(group.count, 'page')} ", "cyan")
    )
    heading.append("─" * max(_width() - heading.cell_len, 0), "dim cyan")
    heading.rstrip()
    return heading


def _hit(hit: Hit, number: int, *, show_genre: bool) -> Iterator[Text]:
    title = _marked(hit.title, hit.highlights.get("title", ())) if hit.title else Text("(no title)")
    title.style = "bold"
    yield from _wrapped(title, _INDENT, lead=f"{number:>3}. ")
    details = [hit.genre if show_genre else "", hit.published or ""]
    details.append(f"+{hit.duplicates:,} alike" if hit.duplicates else "")
    after = "".join(f" · {detail}" for detail in details if detail)
    # An address stays on one line, so that it can be clicked or copied.
    address = printable(hit.url or hit.id)
    yield Text.assemble(" " * _INDENT, (address, "green"), (printable(after), "dim"))
    if hit.question and hit.genre == "faq":
        for name, text in (("question", hit.question.question), ("answer", hit.question.answer)):
            line = _marked(text, hit.highlights.get(name, ()))
            yield from _wrapped(line, _INDENT + 3, lead=f"{name[0].upper()}: ".rjust(_INDENT + 3))
    elif hit.snippet:
        yield from _wrapped(_marked(hit.snippet, hit.highlights.get("snippet", ())), _INDENT)
    for reason in hit.explanation:
        yield from _wrapped(Text(printable(reason), "magenta"), _INDENT + 2)


def _footer(results: Results) -> Iterator[Text]:
    if not (results.groups or results.hits):
        hint = f"Page {results.page:,} is past the last. Try a lower --page."
    elif not results.more:
        return
    else:
        hint = f"Next: --page {results.page + 1}."
        fuller = next((group.value for group in results.groups if group.more), "")
        if fuller and results.group_by in (GENRE, TOPIC):
            hint += f" One {results.group_by} in full: --{results.group_by} {fuller} --view flat."
    yield Text()
    yield from _wrapped(Text(printable(hint), "dim"))


def _marked(text: str, spans: Sequence[Span]) -> Text:
    line = Text(printable(text))
    for start, end in spans:
        line.stylize(_MARK, start, end)
    return line


def _width() -> int:
    """Nothing in a pipe, where a line broken in two would escape grep."""
    return min(console().width, WIDEST) if console().is_terminal else 0


def _wrapped(text: Text, indent: int = 0, lead: str = "") -> Iterator[Text]:
    """Rich breaks lines at spaces alone, which leaves half a line empty before Chinese text."""
    lines = text.divide(_breaks(text.plain, max(_width() - indent, 10))) if _width() else [text]
    for number, line in enumerate(lines):
        line.rstrip()
        yield Text.assemble((("" if number else lead).ljust(indent), "dim"), line)


def _breaks(text: str, room: int) -> Iterator[int]:
    start = 0
    for piece in _UNBROKEN.finditer(text):
        if piece.start() > start and cell_len(text[start : piece.end()]) > room:
            start = piece.start()
            yield start
