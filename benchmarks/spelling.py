"""Forgiving queries, made from the titles of every site of `whole`.

A few words of a page's title are searched as written, then mistyped, cut short or put in pinyin.
Each row gives the share of queries that have the page in the flat top 3, as typed and as corrected.
The last row takes words from other sites' titles, which should seldom be corrected.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from string import ascii_lowercase

from pypinyin import lazy_pinyin

from genrefacet.api import Index
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.indexer.text.folding import has_han
from genrefacet.indexer.text.pinyin import pinyin_table

from .data import data_file
from .whole import site_index

TITLES = 40  # a site
_COMMONEST = 6  # characters of a syllable, which an input method offers first


def keywords(title: str, analyzer: Analyzer, chance: random.Random) -> str | None:
    """Two or three neighbouring words of a title's longest part."""
    if has_han(title):
        words = analyzer.words(max(re.findall("[一-鿿]+", title) or [""], key=len))
    else:
        part = max(re.findall("[a-z ]+", title.lower()) or [""], key=len)
        words = [word for word in part.split() if len(word) > 3]
    at = chance.randrange(max(len(words) - 2, 1))
    query = ("" if has_han(title) else " ").join(words[at : at + chance.choice((2, 3))])
    return query if len(query) > 3 else None


def misspellings(query: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    yield "as written", query
    if has_han(query):
        syllables, at = lazy_pinyin(query), chance.randrange(len(query))
        alike = pinyin_table().characters.get(syllables[at], "")[:_COMMONEST].replace(query[at], "")
        if alike:
            yield "homophone", query[:at] + chance.choice(alike) + query[at + 1 :]
        yield "pinyin", "".join(syllables)
        yield "initials", "".join(syllable[0] for syllable in syllables)
        yield "mixed", query[:2] + "".join(syllables[2:])
        return
    word = max(query.split(), key=len)
    at, letter = chance.randrange(1, len(word) - 1), chance.choice(ascii_lowercase)
    ends = (word[at + 1 :], letter + word[at:], letter + word[at + 1 :])
    swapped = word[at + 1] + word[at] + word[at + 2 :]
    yield "typo", query.replace(word, word[:at] + chance.choice((*ends, swapped)))
    last = query.split()[-1]
    yield "prefix", query[: len(query) - len(last) + max(len(last) // 2, 3)]


def finds(index: Index, query: str, title: str, *, correct: bool) -> bool:
    hits = index.search(query, view="flat", size=3, correct=correct)["hits"]
    return any(hit["title"] == title for hit in hits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--indexes", type=Path, help="keep the indexes here, and reuse them")
    parser.add_argument("--misses", action="store_true", help="list what was wrongly corrected")
    arguments = parser.parse_args()
    crawls = data_file("whole/queries.jsonl").parent.glob("*.warc.zst")
    analyzer, chance = Analyzer(), random.Random(0)
    found: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    foreign: list[str] = []
    changed: list[bool] = []
    for site in sorted(crawl.name.partition(".")[0] for crawl in crawls):
        with site_index(site, arguments.indexes, None) as index:
            for query in chance.sample(foreign, min(len(foreign), TITLES)):
                corrected = index.search(query)["corrected"]
                changed.append(bool(corrected))
                if corrected and arguments.misses:
                    print(f"{site}, right: {query} -> {corrected}")
            titles = sorted(
                {hit["title"] for hit in index.search("", view="flat", size=500)["hits"]}
            )
            for title in chance.sample(titles, min(len(titles), TITLES)):
                query = keywords(title, analyzer, chance)
                if not query or not finds(index, query, title, correct=False):
                    continue
                foreign.append(query)
                for kind, typed in misspellings(query, chance):
                    both = [finds(index, typed, title, correct=on) for on in (False, True)]
                    found[kind].append((both[0], both[1]))
                    if arguments.misses and not both[1]:
                        corrected = index.search(typed)["corrected"]
                        print(f"{site}, {kind}: {typed} -> {corrected}, not {query}")
    print(f"{'top 3':12} queries  as typed  corrected")
    for kind, outcomes in found.items():
        typed, corrected = map(mean, zip(*outcomes, strict=True))
        print(f"{kind:12} {len(outcomes):7}  {typed:8.3f}  {corrected:9.3f}")
    print(f"right words of other sites that were changed: {sum(changed)} of {len(changed)}")


if __name__ == "__main__":
    main()
