"""The passage of a page, and the question on it, that best show why it matched."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from .highlights import APART, Marker
from .results import Question, Span

SNIPPET_BYTES = 240  # of UTF-8: two lines of a results page in English, and as many in Chinese
ELLIPSIS = "…"

_STRETCH = 50_000  # characters searched at a time; a long text is read only up to its first match
_OVERLAP = 200
_OPENING = 3_000  # of a stretch, which is enough if it has every term
_SENTENCE_END = re.compile(r"[。！？；\n]+\s*|[!?]\s+|\.\s++(?![a-z0-9])")  # not "Aug. 27"
# A page's own "Q3:" and "答：", since each view sets question and answer apart in its own way.
_LABEL = (
    r"^(?:[【\[](?:{0})[】\]] ?[:：]?|(?:{0}) ?\d{{0,3}} ?[:：]|{1} ?\d{{0,3}}(?:、|\. ))\s*(?=\S)"
)
_Q_LABEL = _LABEL.format("Q|Question|[问問][题題]?", "Q")
_A_LABEL = _LABEL.format("A|Answer|答案?|[回解]答|回[复覆]", "A")
_BARS = re.compile(r" ?\|(?: \|)+(?= |$)")
_PAUSE = re.compile(r"[\s，、：]+")


def snippet(text: str, marker: Marker, title: str = "", details: str = "") -> str:
    """One line of the text around the most of the query's words, or its opening.

    `details`, such as the page's description, are shown where they alone have the words.
    """
    text = text[_title_end(text, title) :]
    place = _best_place(text, marker)
    if not place and details and any(marker.places(details)):
        return snippet(details, marker)
    return _passage(text, *(place or (0, 0)))


def page_number(text: str, page_starts: Sequence[int], marker: Marker, title: str) -> int | None:
    """The page of a PDF, from 1, on which `snippet` finds the query's words."""
    if not page_starts:
        return None
    skipped = _title_end(text, title)
    place = _best_place(text[skipped:], marker)
    return bisect(page_starts, skipped + place[0]) if place else 1


def _title_end(text: str, title: str) -> int:
    """The title stands just above the snippet, which therefore does not repeat it."""
    first_line, _, rest = text[:_OVERLAP].partition("\n")
    return len(first_line) + 1 if rest.strip() and title.startswith(first_line) else 0


def _best_place(text: str, marker: Marker) -> Span | None:
    for offset in range(0, len(text), _STRETCH):
        places = marker.places(text[offset : offset + _OPENING])
        if not all(places) and len(text) > offset + _OPENING:
            places = marker.places(text[offset : offset + _STRETCH + _OVERLAP])
        if any(places):
            anchor = offset + next(filter(None, places))[0][0]
            start, end = _densest(places, _length_at(text, anchor) * 3 // 4)
            return offset + start, offset + end
    return None


def quick_snippet(text: str, words: Sequence[str]) -> str:
    """The text from just before the first of these words that stands in it exactly so."""
    at = 0
    for word in words:
        if (at := text.find(word, 0, _OPENING)) >= 0:
            break
    length = SNIPPET_BYTES if text[at : at + 8].isascii() else SNIPPET_BYTES // 3
    start = max(at - length // 4, 0)
    if start:
        start = max(start, text.find(" ", start, at) + 1)
    line = text[start : start + length].replace("\n", " ")
    return f"{ELLIPSIS if start else ''}{line}{ELLIPSIS if start + length < len(text) else ''}"


def _passage(text: str, start: int, end: int) -> str:
    """A snippet that holds text[start:end], from the start of its sentence if there is room."""
    length = _length_at(text, start)
    earliest = max(0, start - min(length - (end - start), length // 2))
    opening = ""
    if stops := [stop.end() for stop in _SENTENCE_END.finditer(text, earliest, start)]:
        begin = stops[-1]
    elif earliest:
        pause = _PAUSE.search(text, earliest, start)
        begin, opening = pause.end() if pause else earliest, ELLIPSIS
    else:
        begin = 0
    stop = max(begin + length, end)
    if stop >= len(text):
        return opening + _one_line(text[begin:])
    space = text.rfind(" ", max(end, stop - 15), stop + 1)
    line = _one_line(text[begin : space if space > 0 else stop])
    return opening + line.removesuffix(".") + ELLIPSIS


def _one_line(text: str) -> str:
    """Without the row of bars that is left of a menu whose links were taken out."""
    line = " ".join(text.split())
    return _BARS.sub("", line).lstrip() if "| |" in line else line


def best_question(questions: Sequence[tuple[str, str]], marker: Marker) -> Question | None:
    """The question with the most of the query's words; those in its answer count for half."""
    if not questions:
        return None
    texts = [text for pair in questions for text in pair]
    ends = list(accumulate(len(text) + len(APART) for text in texts))
    fits = [0] * len(questions)
    for places in marker.places(APART.join(texts)):
        for number in {bisect(ends, start) for start, _ in places}:
            fits[number // 2] += 1 if number % 2 else 2
    if not any(fits):
        return None
    question, answer = questions[fits.index(max(fits))]
    return Question(re.sub(_Q_LABEL, "", question), _ended(re.sub(_A_LABEL, "", answer)))


def _ended(answer: str) -> str:
    """Only the start of a long answer is kept, and it may break off inside a word."""
    if len(answer) < SNIPPET_BYTES or answer[-1] in ".!?。！？…":
        return answer
    space = answer.rfind(" ", -15)
    return (answer[:space] if space > 0 else answer) + ELLIPSIS


def _length_at(text: str, at: int) -> int:
    sample = text[at : at + 60]
    if sample.isascii():
        return SNIPPET_BYTES
    return SNIPPET_BYTES * len(sample) // len(sample.encode(errors="replace"))


def _densest(places: list[list[Span]], length: int) -> Span:
    """The first stretch with the most terms. One that is rare in this text counts for more."""
    if len(present := list(filter(None, places))) == 1:
        return present[0][0]
    weights = [1 + 1 / len(at) if at else 0 for at in places]
    marks = sorted((start, end, term) for term, at in enumerate(places) for start, end in at)
    inside: Counter[int] = Counter()
    best, best_weight, first = marks[0][:2], 0.0, 0
    for last, (_, end, term) in enumerate(marks):
        inside[term] += 1
        while first < last and (end - marks[first][0] > length or inside[marks[first][2]] > 1):
            inside[marks[first][2]] -= 1
            first += 1
        if (total := sum(weights[term] for term, count in inside.items() if count)) > best_weight:
            best, best_weight = (marks[first][0], end), total
    return best
