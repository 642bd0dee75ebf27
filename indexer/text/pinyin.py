"""How Chinese is read aloud, without tones, and which syllables a speaker may confuse."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

READINGS = Path(__file__).parent / "data" / "pinyin.txt"

_LONGEST_WORD = 4  # of those in the table
_LONGEST_SYLLABLE = 6
_MOST_DIVISIONS = 4
_HAN_WORDS = re.compile("[^\0-\u33ff]+(?: [^\0-\u33ff]+)*")  # quicker to compile than HAN
# Southern speakers merge zh with z, n with l, and ing with in, and so do their input methods.
_MERGED = re.compile("(?<=^[zcs])h|(?<=n)g$")


class PinyinTable:
    def __init__(self, text: str) -> None:
        characters, _, self._listed_words = text.partition("\n\n")
        self._usual: dict[str, str] = {}
        self.characters: dict[str, str] = {}  # of each syllable, the commonest first
        for line in characters.splitlines():
            if line and not line.startswith("#"):
                syllable, usual, *other = line.split()
                self._usual.update(dict.fromkeys(usual.strip("-"), syllable))
                self.characters[syllable] = "".join([usual.strip("-"), *other])

    def read(self, word: str) -> list[str]:
        """A syllable for each character, or the character itself if it is not in the table."""
        syllables = [self._usual.get(character, character) for character in word]
        for length in range(2, min(len(word), _LONGEST_WORD) + 1):
            for at in range(len(word) - length + 1):
                if listed := self._words.get(word[at : at + length]):
                    syllables[at : at + length] = listed.split()
        return syllables

    def readings(self, character: str) -> list[str]:
        return [syllable for syllable, read_so in self.characters.items() if character in read_so]

    def alike(self, character: str) -> list[str]:
        """The syllables that sound like any reading of a character."""
        return [one for reading in self.readings(character) for one in self.near(reading)]

    def near(self, syllable: str) -> list[str]:
        return self._by_sound.get(blurred(syllable), [])

    def starting(self, letters: str) -> list[str]:
        return [syllable for syllable in self.characters if syllable.startswith(letters)]

    def divisions(self, letters: str, *, unfinished: bool = False) -> list[tuple[str, ...]]:
        """The ways to divide letters into syllables, fewest first: xian is also xi an.

        If `unfinished`, the last may be only the start of one.
        """
        letters = letters.replace("lue", "lve").replace("nue", "nve")
        ways: dict[int, list[tuple[str, ...]]] = {len(letters): [()]}
        for start in reversed(range(len(letters))):
            found = [
                (letters[start:end], *rest)
                for end in range(min(start + _LONGEST_SYLLABLE, len(letters)), start, -1)
                if letters[start:end] in self.characters
                or (unfinished and end == len(letters) and self.starting(letters[start:]))
                for rest in ways[end]
            ]
            ways[start] = sorted(found, key=len)[:_MOST_DIVISIONS]
        return ways[0]

    @cached_property
    def _words(self) -> dict[str, str]:
        return dict(line.split(" ", 1) for line in self._listed_words.splitlines())

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        by_sound: dict[str, list[str]] = {}
        for syllable in self.characters:
            by_sound.setdefault(blurred(syllable), []).append(syllable)
        return by_sound


@cache
def pinyin_table() -> PinyinTable:
    return PinyinTable(READINGS.read_text("utf-8"))


def blurred(syllable: str) -> str:
    """One spelling for all the syllables that sound near."""
    syllable = _MERGED.sub("", syllable)
    return "l" + syllable[1:] if syllable.startswith("n") else syllable


def sound_texts(texts: Iterable[str]) -> list[str]:
    """For the index: each stretch of analysed Chinese words as syllables, and by its initials."""
    stretches = dict.fromkeys(found for text in texts for found in _HAN_WORDS.findall(text))
    sounds = []
    for stretch in stretches:
        if len(stretch) > 1:
            syllables, initials = zip(*map(_word_sounds, stretch.split()), strict=True)
            sounds += [" ".join(syllables), " ".join(initial_pairs("".join(initials)))]
    return list(filter(None, sounds))


def initial_pairs(initials: Sequence[str]) -> list[str]:
    """TZ ZG GG for tzgg: a single letter is in nearly every title, and so is slow to search."""
    return [(initials[at] + initials[at + 1]).upper() for at in range(len(initials) - 1)]


@lru_cache(maxsize=50_000)
def _word_sounds(word: str) -> tuple[str, str]:
    syllables = pinyin_table().read(word)
    return " ".join(map(blurred, syllables)), "".join(syllable[0] for syllable in syllables)
