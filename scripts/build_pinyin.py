"""Write the table of how Chinese characters and words are read, from pypinyin.

    pip install pypinyin && python -m scripts.build_pinyin

It is shipped, since importing pypinyin takes longer than a search, and so that queries are read
as an index's titles were. If it changes, raise ANALYSIS_VERSION.
"""

from collections import Counter, defaultdict
from importlib.resources import files

from pypinyin import lazy_pinyin
from pypinyin.constants import PHRASES_DICT

from genrefacet.indexer.text.folding import simplify
from genrefacet.indexer.text.pinyin import READINGS, PinyinTable

HEADER = """\
# From pypinyin (MIT), with v for ü. A syllable, the characters usually read so, and those that are
# sometimes read so. After the blank line, the words in which a character has another reading."""
_LEAST_COUNT = 3  # in jieba's dictionary, for a word's reading to be listed
_LEAST_SHARE = 0.01  # of a character's uses, for a reading to count
_LONGEST_WORD = 4


def main() -> None:
    counts = _word_counts()
    words = {
        word: lazy_pinyin(word)
        for word in sorted(PHRASES_DICT, key=len)
        if counts.get(word, 0) >= _LEAST_COUNT and word == simplify(word)
    }
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for character in sorted({one for word in counts for one in word if "一" <= one <= "\u9fff"}):
        [syllable] = lazy_pinyin(character)
        if character == simplify(character) and syllable.isascii():
            uses[character][syllable] += 1 + counts.get(character, 0)
    for word, syllables in words.items():
        for character, syllable in zip(word, syllables, strict=True):
            if character in uses:
                uses[character][syllable] += counts[word]
    lines = _syllable_lines(uses)
    exceptions: list[str] = []
    for length in range(2, _LONGEST_WORD + 1):
        table = PinyinTable("\n".join([*lines, "", *exceptions]))
        exceptions += [
            " ".join([word, *syllables])
            for word, syllables in words.items()
            if len(word) == length and table.read(word) != syllables
        ]
    READINGS.write_text("\n".join([HEADER, *lines, "", *sorted(exceptions), ""]), "utf-8")


def _word_counts() -> dict[str, int]:
    lines = files("jieba").joinpath("dict.txt").read_text("utf-8").splitlines()
    return {word: int(count) for word, count, _ in map(str.split, lines)}


def _syllable_lines(uses: dict[str, Counter[str]]) -> list[str]:
    usual: dict[str, str] = defaultdict(str)
    other: dict[str, str] = defaultdict(str)
    for character, readings in sorted(uses.items(), key=lambda item: -item[1].total()):
        (first, _), *rest = readings.most_common()
        usual[first] += character
        for syllable, count in rest:
            if count >= _LEAST_SHARE * readings.total():
                other[syllable] += character
    spoken = sorted(one for one in {*usual, *other} if set(one) & set("aeiouv"))
    return [f"{one} {usual[one] or '-'} {other[one]}".strip() for one in spoken]


if __name__ == "__main__":
    main()
