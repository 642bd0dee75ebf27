"""Reading a user's own relevance judgments: JSON Lines, or TREC's topics and qrels."""

import csv
import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from ...indexer.core.errors import InputError

# TREC's first tags, and those of its web tracks.
_TOPIC = re.compile(r"<top(?:ic)?[\s>].*?(?:</top(?:ic)?>|\Z)", re.DOTALL | re.IGNORECASE)
_NUMBER = re.compile(r"""(?:<num>\s*(?:Number:)?|\snumber=["'])\s*([^\s<"']+)""", re.IGNORECASE)
_TITLE = re.compile(r"<(?:title|query)>\s*(?:Topic:)?([^<]*)", re.IGNORECASE)
_NUMBERED = re.compile(r'\s*(?:"([^"]+)"|([^\s,;:]+))\s*([\s,;:])(.*)')
_GRADE = re.compile(r"-?\d{1,9}(?:\.\d+)?")
_EXAMPLE = '{"query": "opening hours", "relevant": ["https://example.org/contact.html"]}'


@dataclass(frozen=True, slots=True)
class JudgedQuery:
    id: str
    query: str
    pages: Mapping[str, float]  # URL or id to grade; a page is relevant if its grade is above 0


@dataclass(frozen=True, slots=True)
class Judgments:
    queries: tuple[JudgedQuery, ...]
    left_out: tuple[str, ...] = ()  # topics that have no judgments, or no query


def read_judgments(text: str, name: str, qrels: str = "", qrels_name: str = "") -> Judgments:
    """`text` holds the queries. With `qrels` they are TREC topics."""
    if qrels_name:
        read = _joined(dict(_topics(text, name)), _qrels(qrels, qrels_name))
    else:
        read = Judgments(tuple(_from_json(text, name)))
    if not read.queries:
        cause = f"no topic that {qrels_name} judges" if qrels_name else "no query"
        raise InputError(f"{name} holds {cause}. Check that it is the right file.")
    return read


def _from_json(text: str, name: str) -> Iterator[JudgedQuery]:
    whole = _parsed(text)  # an array, or one record that is spread over lines
    if isinstance(whole, list | dict):
        records = enumerate(whole if isinstance(whole, list) else [whole], 1)
    else:
        records = ((number, _parsed(line.rstrip().rstrip(","))) for number, line in _lines(text))
    for place, (number, record) in enumerate(records, 1):
        where = f"{name}, {'entry' if whole else 'line'} {number}"
        if not isinstance(record, dict):
            raise InputError(
                f"{where} is not a valid JSON object. Write {_EXAMPLE}, or give a TREC qrels file "
                "after the topics."
            )
        record = {key.lower(): value for key, value in record.items()}
        query, grades = record.get("query"), _grades(record.get("relevant"))
        if type(query) not in (str, int) or not str(query).strip():
            raise InputError(f"{where} has no 'query'. Write {_EXAMPLE}.")
        if grades is None:
            raise InputError(f"{where} has no list of 'relevant' pages. Write {_EXAMPLE}.")
        yield JudgedQuery(str(record.get("id", place)), str(query).strip(), grades)


def _grades(relevant: Any) -> dict[str, float] | None:
    """A record that was indexed by its id may have a number for it."""
    if type(relevant) in (str, int):
        relevant = [relevant]
    if isinstance(relevant, list) and all(type(page) in (str, int) for page in relevant):
        relevant = dict.fromkeys(map(str, relevant), 1)
    if isinstance(relevant, dict) and all(isinstance(g, int | float) for g in relevant.values()):
        return {page.strip(): grade for page, grade in relevant.items()}
    return None


def _joined(topics: Mapping[str, str], qrels: Mapping[str, Mapping[str, float]]) -> Judgments:
    judged = (JudgedQuery(id, query, qrels[id]) for id, query in topics.items() if id in qrels)
    unjudged = [id for id in topics if id not in qrels]
    if unjudged and unjudged[0] == next(iter(topics)) and not re.search(r"\d", unjudged[0]):
        del unjudged[0]  # the header of a table
    return Judgments(tuple(judged), (*unjudged, *(id for id in qrels if id not in topics)))


def _qrels(text: str, name: str) -> dict[str, dict[str, float]]:
    """The column of zeros may be left out, as in BEIR's files."""
    grades: dict[str, dict[str, float]] = {}
    for place, (number, line) in enumerate(_lines(text)):
        if not place and not re.search(r"\d", line.replace("Q0", "")):  # a header
            continue
        cells, start = line.split(), _NUMBERED.match(line)
        if start and (start[1] or start[3] in ",;" or len(cells) > 4):
            cells = list(filter(None, _cells(line, start[3])))
        if len(cells) not in (3, 4) or not _GRADE.fullmatch(cells[-1]):
            raise InputError(
                f"{name}, line {number} is no judgment. Write a topic's number, 0, "
                "a page's URL or id, and a number for its grade."
            )
        grades.setdefault(_topic_id(cells[0]), {})[cells[-2]] = float(cells[-1])
    return grades


def _topics(text: str, name: str) -> Iterator[tuple[str, str]]:
    if tagged := _TOPIC.findall(text):
        for place, topic in enumerate(tagged, 1):
            number, title = _NUMBER.search(topic), _TITLE.search(topic)
            if not (number and title and title[1].strip()):
                raise InputError(f"{name}, topic {place} lacks <num> or <title>. Add it.")
            yield _topic_id(number[1]), " ".join(html.unescape(title[1]).split())
        return
    for number, line in _lines(text):
        quoted_id, id, mark, query = (
            found.groups() if (found := _NUMBERED.match(line)) else [""] * 4
        )
        if quoted_id or mark in (",", ";"):  # a spreadsheet's quotes make no phrase
            query = " ".join(_cells(query, mark))
        if line.lstrip().startswith("{") or not query.strip():
            raise InputError(f"{name}, line {number} is no topic. Write its number, then a query.")
        yield _topic_id(quoted_id or id), " ".join(query.split())


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line.strip()], delimiter=delimiter))]
    except csv.Error:  # a cell over the module's limit
        return []


def _topic_id(given: str) -> str:
    """TREC's topic 051 is 51 in its qrels, and a spreadsheet may write 51.0."""
    return re.sub(r"^0*(\d+)(?:\.0+)?$", r"\1", given)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.strip().strip(",;") and not line.lstrip().startswith(("#", "//", "```")):
            yield number, line


def _parsed(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
