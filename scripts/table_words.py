"""The texts that the word table learns from, and the words that it holds."""

import gzip
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

from benchmarks.data import data_file
from genrefacet.indexer.classify.default.word_table import TABLES
from genrefacet.indexer.classify.training.examples import read_examples
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.indexer.text.folding import has_unspaced

from .table_encoders import english_vocabulary, multilingual_vocabulary

CUES = TABLES.parent / "data"
WORDS = 190_000

ANALYZER = Analyzer()
SPELLING = re.compile(r"[^\W\d_\u3000-\u9fff]{2,24}")


@dataclass(frozen=True, slots=True)
class Text:
    words: Counter[str]
    spellings: set[str]
    lang: str
    site: str = ""
    topic: str = ""


def corpus_texts() -> Iterator[Text]:
    archives = sorted(map(str, data_file("corpus").glob("train-*.warc.zst")))
    for example in read_examples(data_file("corpus/train.tsv"), archives).items:
        page = example.page
        zones = (page.words[zone][:6000] for zone in ("title", "meta", "main", "side"))
        spellings = set(SPELLING.findall(page.text[:20_000]))
        yield Text(Counter(" ".join(zones).split()), spellings, page.lang, example.site or page.url)


def topic_texts() -> Iterator[Text]:
    for path in sorted(data_file("topics").glob("*.jsonl.gz")):
        with gzip.open(path) as lines:
            for row in map(json.loads, lines):
                text = f"{row['title']} {row['text'][:2000]}"
                words, spellings = Counter(ANALYZER.words(text)), set(SPELLING.findall(text))
                yield Text(words, spellings, "zh" if has_unspaced(text) else "en", "", row["topic"])


def read_cues(facet: str) -> dict[str, set[str]]:
    """Name to analysed words. An entry that the analysis splits could never match, and goes."""
    text = re.sub("#.*", "", (CUES / f"{facet}_cues.txt").read_text(encoding="utf-8"))
    parts = re.split(r"\[(\w+)\]", text)[1:]
    return {
        name: {word for word in map(ANALYZER.joined, entries.split()) if word and " " not in word}
        for name, entries in zip(parts[::2], parts[1::2], strict=True)
    }


def choose_words(texts: Sequence[Text], cues: set[str]) -> dict[str, str]:
    """The most useful analysed words, each with its commonest spelling: the encoders need that."""
    by_site: defaultdict[str, set[str]] = defaultdict(set)
    usefulness: defaultdict[str, float] = defaultdict(float)
    spelt: Counter[str] = Counter()
    for text in texts:
        spelt.update(text.spellings)
        for word in text.words.keys() - by_site[text.site]:
            usefulness[word] += 1 if text.site else 0.4
        if text.site:
            by_site[text.site].update(text.words)
    for spelling, weight in common_words():
        if len(words := ANALYZER.words(spelling)) == 1:
            usefulness[words[0]] += weight
            spelt[spelling] += 1
    commonest: dict[str, str] = {}
    for spelling in sorted(spelt, key=lambda spelling: (-spelt[spelling], spelling)):
        if not has_unspaced(spelling):
            commonest.setdefault(ANALYZER.joined(spelling), spelling)
    # Chinese has most of the texts, and would leave the other languages too few words.
    for word in filter(has_unspaced, usefulness):
        usefulness[word] /= 2
    ranked = sorted(
        cues | {word for word in usefulness if not word.isdigit()},
        key=lambda word: (word not in cues, -usefulness[word], word),
    )
    return {word: commonest.get(word, word) for word in ranked[:WORDS]}


def common_words() -> Iterator[tuple[str, float]]:
    """Words that our texts may lack, from jieba's dictionary and the encoders' vocabularies."""
    for line in (files("jieba") / "dict.txt").read_text(encoding="utf-8").splitlines():
        word, count, _ = line.split()
        if int(count) >= 20:
            yield word, int(count) / 100
    for word, log_probability in multilingual_vocabulary().items():
        yield word, 0.5 + math.exp(log_probability + 13)
    for word in sorted(english_vocabulary()):
        yield word, 0.5
