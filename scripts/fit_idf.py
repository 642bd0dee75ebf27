"""Write the IDF of frequent words outside Chinese, by which keywords are chosen.

    python -m scripts.fit_idf

Words are counted once a site of corpus/train, and within each language, so that the function words
of a language with few pages are still known for what they are.
"""

from collections import Counter, defaultdict
from math import log

from benchmarks.main_text import SPLITS, parsed, raw_pages
from genrefacet.indexer.core.page import MAIN, SIDE
from genrefacet.indexer.core.urls import host_of, site_of
from genrefacet.indexer.page.wordlists import DATA, word_lists
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.indexer.text.folding import has_unspaced

FEWEST_SITES = 8
STOP_WORD_SHARE = 0.42


def main() -> None:
    analyzer = Analyzer()
    sites: dict[str, set[str]] = defaultdict(set)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for raw in raw_pages([f"corpus/{name}" for name in SPLITS["train"]]):
        site = site_of(host_of(raw.url))
        if any(site in seen for seen in sites.values()):
            continue
        page = parsed(raw, analyzer)
        if page.lang in word_lists("function_words") and len(page.main_text) > 1000:
            sites[page.lang].add(site)
            counts[page.lang].update(set(f"{page.words[MAIN]} {page.words[SIDE]}".split()))
    table: dict[str, float] = {}
    for lang in sorted(counts, key=lambda lang: len(sites[lang])):  # the best attested has its way
        for word, count in counts[lang].items():
            share = count / len(sites[lang])
            if count >= FEWEST_SITES and word.isalpha() and not has_unspaced(word):
                idf = 0 if share > STOP_WORD_SHARE else -log(share)
                table[word] = min(idf, table.get(word, idf)) if count < 30 else idf
    for words in word_lists("function_words").values():
        table |= dict.fromkeys(analyzer.words(" ".join(words)), 0)
    rows = (f"{word} {idf:.1f}\n" for word, idf in sorted(table.items()))
    (DATA / "idf.txt").write_text("".join(rows), encoding="utf-8")
    print(f"Wrote {len(table)} words.")


if __name__ == "__main__":
    main()
