"""Results for people: wrapped and coloured on a terminal, and plain whole lines in a pipe."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...indexer.commands.output import counted
from ...indexer.core.schemes import GENRE, TOPIC, display_name
from ...indexer.text.analyzer import Analyzer
from ...indexer.text.folding import has_han
from ..present.highlights import Marker
from ..present.results import Group, Hit, Results, marked_pieces
from ..query.interpretation import read_query
from ..query.options import SearchOptions
from .styled_lines import Line, Style, cells, print_lines, width, wrapped

SHOWN_VALUES = 5

_INDENT = 5
_BOLD: Style = {"bold": True}
_DIM: Style = {"dim": True}
_MARK: Style = {"fg": "yellow", "bold": True}
_NOTE: Style = {"fg": "yellow"}
_HEADING: Style = {"fg": "cyan"}


def print_results(results: Results, advice: str = "") -> None:
    if results.total:
        print_lines(_page(results))
    else:
        about = f" {results.corrected or results.query}" if results.query.strip() else ""
        print_lines(wrapped([(f"No page matches{about}. {advice}", {})]))


def with_marks(results: Results, options: SearchOptions) -> Results:
    """Reranked hits with the query's words marked, which `rerank` itself spends no time on."""
    analyzer = Analyzer()
    marker = Marker(read_query(results.query, analyzer, options).selection, analyzer)

    def marked(hits: Sequence[Hit]) -> list[Hit]:
        spans = ({"title": marker.spans(h.title), "snippet": marker.spans(h.snippet)} for h in hits)
        return [replace(hit, highlights=at) for hit, at in zip(hits, spans, strict=True)]

    groups = [replace(group, hits=marked(group.hits)) for group in results.groups]
    return replace(results, top=marked(results.top), groups=groups, hits=marked(results.hits))


def _page(results: Results) -> Iterator[Line]:
    lang = "zh" if has_han(results.query) else "en"
    yield from _summary(results)
    first = (results.page - 1) * results.size + 1
    top = [] if _groups_open_with_top(results) else results.top
    if top:
        yield from ([], _rule("最佳结果" if lang == "zh" else "Best matches", " "))
    for number, hit in enumerate(top, first):
        yield from _hit(hit, number, show_genre=True)
    for group in results.groups:
        hits = [hit for hit in group.hits if hit not in top]
        if hits or group.more:
            yield from ([], _heading(group, results, lang))
        for number, hit in enumerate(hits, first):
            yield from _hit(hit, number, show_genre=results.group_by != GENRE)
    for number, hit in enumerate(results.hits, first):
        yield []
        yield from _hit(hit, number, show_genre=True)
    if hint := _next_step(results):
        yield []
        yield from wrapped([(hint, _DIM)])


def _groups_open_with_top(results: Results) -> bool:
    grouped = [hit for group in results.groups for hit in group.hits]
    return grouped[: len(results.top)] == list(results.top)


def _summary(results: Results) -> Iterator[Line]:
    about = f" for {results.corrected or results.query}" if results.query.strip() else ""
    wanted = f"  (looking for {results.intent})" if results.intent else ""
    yield from wrapped([(counted(results.total, "page") + about, _BOLD), (wanted, _DIM)])
    if results.corrected:
        yield from wrapped([(f"You typed {results.query}. --no-correct searches for that.", _NOTE)])
    if results.cue:
        advice = f"Read '{results.cue}' as a genre. To search for it as a word, add --intent none."
        yield from wrapped([(advice, _DIM)])
    if results.relaxed:
        missing = f" Missing: {', '.join(results.missing)}." if results.missing else ""
        yield from wrapped([(f"No page matches in full. These are the nearest.{missing}", _NOTE)])
    if results.by_meaning:
        advice = f"{results.by_meaning:,} of them by meaning alone. --no-semantic leaves those out."
        yield from wrapped([(advice, _DIM)])
    if results.neural == "timed_out":
        advice = "The cross-encoder ran out of time, so the hits keep their first order."
        yield from wrapped([(f"{advice} Raise --neural-budget.", _NOTE)])
    for facet in (GENRE, TOPIC):
        grouped = results.view == "groups" and facet == results.group_by
        if results.facets.get(facet) and not grouped:
            yield from wrapped([(f"{facet}: {_counts(results.facets[facet])}", _DIM)])


def _counts(counts: Mapping[str, int]) -> str:
    shown = [f"{value} {count:,}" for value, count in list(counts.items())[:SHOWN_VALUES]]
    if len(counts) > SHOWN_VALUES:
        shown.append(f"{len(counts) - SHOWN_VALUES} more")
    return " · ".join(shown)


def _heading(group: Group, results: Results, lang: str) -> Line:
    """The name to read, then the key to type."""
    facet = results.group_by
    renamed = results.tuning.name(facet, group.value, lang)
    name = renamed or display_name(facet, group.value, lang) or f"No {facet}"
    key = f" ({group.value})" if group.value and name.lower() != group.value.lower() else ""
    return _rule(name, f"{key} · {counted(group.count, 'page')} ")


def _rule(name: str, rest: str) -> Line:
    rule = "─" * (width() - cells(name + rest))
    return [(name, {**_HEADING, **_BOLD}), (rest, _HEADING), (rule, {**_HEADING, **_DIM})]


def _hit(hit: Hit, number: int, *, show_genre: bool) -> Iterator[Line]:
    def marked(name: str, text: str, style: Style) -> Line:
        pieces = marked_pieces(text, hit.highlights.get(name, ()))
        return [(piece, _MARK if is_marked else style) for piece, is_marked in pieces]

    yield from wrapped(marked("title", hit.title or "(no title)", _BOLD), _INDENT, f"{number}. ")
    details = [hit.badge, hit.genre if show_genre else "", hit.published or ""]
    details.append(f"+{hit.duplicates:,} alike" if hit.duplicates else "")
    after = "".join(f" · {detail}" for detail in details if detail)
    # An address stays on one line, so that it can be clicked or copied.
    yield [
        (" " * _INDENT, {}),
        ((hit.url or hit.id) + hit.fragment, {"fg": "green"}),
        (after, _DIM),
    ]
    if hit.question and hit.genre == "faq":
        yield from wrapped(marked("question", hit.question.question, {}), _INDENT + 3, "Q: ")
        yield from wrapped(marked("answer", hit.question.answer, {}), _INDENT + 3, "A: ")
    elif hit.snippet:
        yield from wrapped(marked("snippet", hit.snippet, {}), _INDENT)
    for text in (*(hit.passages or ()), *(hit.full_text or "").splitlines()):
        yield from wrapped([(" ".join(text.split()), {})], _INDENT + 2, "> ")
    for reason in hit.explanation:
        yield from wrapped([(reason, {"fg": "magenta"})], _INDENT + 2)


def _next_step(results: Results) -> str:
    if not (results.groups or results.hits):
        return f"Page {results.page:,} is past the last. Try a lower --page."
    if not results.more:
        return ""
    hint = f"Next: --page {results.page + 1}."
    fuller = next((group.value for group in results.groups if group.more), "")
    if fuller and results.group_by in (GENRE, TOPIC):
        hint += f" One {results.group_by} in full: --{results.group_by} {fuller} --view flat."
    return hint
