"""Reading a user's own relevance judgments: JSON Lines, or TREC's topics and qrels."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from ...indexer.core.errors import InputError
from ...indexer.core.urls import id_for

_TOPIC = re.compile(r"<top>(.*?)</top>", re.DOTALL | re.IGNORECASE)
_NUMBER = re.compile(r"<num>\s*(?:Number:)?\s*([^\s<]+)", re.IGNORECASE)
_TITLE = re.compile(r"<title>\s*(?:Topic:)?([^<]*)", re.IGNORECASE)
_EXAMPLE = '{"query": "opening hours", "relevant": ["https://example.org/contact.html"]}'


@dataclass(frozen=True, slots=True)
class JudgedQuery:
    id: str
    query: str
    grades: Mapping[str, float]  # by page id; a page is relevant if its grade is above 0


def read_judgments(
    text: str, name: str, qrels: str = "", qrels_name: str = ""
) -> list[JudgedQuery]:
    """`text` holds the queries. With `qrels` they are TREC topics, less those that it lacks."""
    judged = _from_trec(text, name, qrels, qrels_name) if qrels_name else _from_json(text, name)
    if not (judged := list(judged)):
        cause = f"no topic that {qrels_name} judges" if qrels_name else "no query"
        raise InputError(f"{name} holds {cause}. Check that it is the right file.")
    return judged


def _from_json(text: str, name: str) -> Iterator[JudgedQuery]:
    whole = _parsed(text)  # an array, or one record that is spread over lines
    if isinstance(whole, list | dict):
        records = enumerate(whole if isinstance(whole, list) else [whole], 1)
    else:
        records = ((number, _parsed(line)) for number, line in _lines(text))
    for place, (number, record) in enumerate(records, 1):
        where = f"{name}, {'entry' if whole else 'line'} {number}"
        if not isinstance(record, dict):
            raise InputError(
                f"{where} is not a valid JSON object. Write {_EXAMPLE}, or give a TREC qrels file "
                "after the topics."
            )
        query, grades = record.get("query"), _grades(record.get("relevant"))
        if not (isinstance(query, str) and query.strip()):
            raise InputError(f"{where} has no 'query'. Write {_EXAMPLE}.")
        if grades is None:
            raise InputError(f"{where} has no list of 'relevant' pages. Write {_EXAMPLE}.")
        yield JudgedQuery(str(record.get("id", place)), query.strip(), grades)


def _grades(relevant: Any) -> dict[str, float] | None:
    if isinstance(relevant, str):
        relevant = [relevant]
    if isinstance(relevant, list) and all(isinstance(page, str) for page in relevant):
        relevant = dict.fromkeys(relevant, 1)
    if isinstance(relevant, dict) and all(isinstance(g, int | float) for g in relevant.values()):
        return {id_for(page.strip()): grade for page, grade in relevant.items()}
    return None


def _from_trec(topics: str, name: str, qrels: str, qrels_name: str) -> Iterator[JudgedQuery]:
    grades: dict[str, dict[str, float]] = {}
    for number, line in _lines(qrels):
        cells = line.split()
        if len(cells) != 4 or not re.fullmatch(r"-?\d{1,9}", cells[3]):
            raise InputError(
                f"{qrels_name}, line {number} is no judgment. Write a topic's number, 0, "
                "a page's URL or id, and a whole number for its grade."
            )
        grades.setdefault(cells[0], {})[id_for(cells[2])] = int(cells[3])
    for id, query in _topics(topics, name):
        if id in grades:
            yield JudgedQuery(id, " ".join(query.split()), grades[id])


def _topics(text: str, name: str) -> Iterator[tuple[str, str]]:
    if tagged := _TOPIC.findall(text):
        for place, topic in enumerate(tagged, 1):
            number, title = _NUMBER.search(topic), _TITLE.search(topic)
            if not (number and title):
                raise InputError(f"{name}, topic {place} lacks <num> or <title>. Add it.")
            yield number[1], title[1]
        return
    for number, line in _lines(text):
        id, *query = line.split(None, 1)
        if not query:
            raise InputError(f"{name}, line {number} is no topic. Write its number, then a query.")
        yield id, query[0]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith(("#", "//", "```")):
            yield number, line


def _parsed(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
