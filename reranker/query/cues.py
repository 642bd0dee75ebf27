"""Cue files: the words by which a query names a genre. data/cues.txt explains the format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path

from ...indexer.core.errors import InputError
from ...indexer.core.schemes import GENRE, canonical_label
from ...indexer.text.folding import UNSPACED, fold_word, has_unspaced, simplify

BUILT_IN = Path(__file__).parent / "data" / "cues.txt"
NO_GENRE = "none"
FILLER = "filler"
TOKEN = re.compile(rf"[^\W_{UNSPACED}]+|[^\W_]")  # a word, or else one unspaced character

Tokens = tuple[str, ...]
Place = tuple[Tokens, Tokens]  # what stands before the subject, and what after

_HEADING = re.compile(r"\[(.+)\]")
_CONNECTORS = ("of", "about", "on", "for")


@dataclass(frozen=True, slots=True)
class Cue:
    genre: str
    spaced: bool = False  # counts only if a space parts it from the subject
    narrow: bool = False  # says what the page is about, and not only its genre


@dataclass(frozen=True, slots=True)
class Cues:
    by_place: Mapping[Place, Cue]
    openings: frozenset[Tokens]
    longest: int


def tokens_of(text: str) -> Tokens:
    """Folded words and single Han characters. Not stems: imaging is no cue, though images is."""
    tokens = TOKEN.findall(simplify(text) if has_unspaced(text) else text)
    return tuple(map(fold_word, tokens))


def load_cues(path: Path | str | None = None, *, query: str | None = None) -> Cues:
    """The built-in cues, with those of a user's file over them. An edited file is read again.

    Given a `query`, the built-in cues of a language that it does not use are left unread.
    """
    unspaced = query is None or has_unspaced(query)
    spaced = query is None or not all(map(has_unspaced, TOKEN.findall(query)))
    if path is None:
        return _cues(None, 0, spaced, unspaced)
    try:
        return _cues(Path(path), Path(path).stat().st_mtime_ns, spaced, unspaced)
    except OSError as error:
        raise InputError(f"Cannot read the cue file {path}: {error.strerror}.") from None


@lru_cache(maxsize=8)
def _cues(path: Path | None, _modified: int, spaced: bool, unspaced: bool) -> Cues:
    lines = BUILT_IN.read_text(encoding="utf-8").splitlines()
    kept = (line for line in lines if line[:1] == "[" or (spaced if line.isascii() else unspaced))
    by_place = _read("\n".join(kept), BUILT_IN)
    if path is not None:
        from ...indexer.text.decoding import read_text_file

        by_place.update(_read(read_text_file(path), path))
    longest = max(map(len, chain.from_iterable(by_place)), default=0)
    return Cues(by_place, frozenset(before for before, _ in by_place), longest)


def _read(text: str, path: Path) -> dict[Place, Cue]:
    """The whole text is folded in one go, since a command pays for this at every start."""
    by_place: dict[Place, Cue] = {}
    genre = None
    lines = fold_word(simplify(text) if has_unspaced(text) else text).splitlines()
    for number, line in enumerate(map(str.strip, lines), 1):
        try:
            if heading := _HEADING.fullmatch(line):
                named = heading[1].strip()
                genre = named if named in (NO_GENRE, FILLER) else canonical_label(GENRE, named)
            elif line and not line.startswith("#"):
                if genre is None:
                    raise InputError("A cue has no genre. Put a line such as [images] above it.")
                _add_line(by_place, line, genre)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return by_place


def _add_line(by_place: dict[Place, Cue], line: str, genre: str) -> None:
    broad = Cue(genre), Cue(genre, spaced=True)
    narrow = Cue(genre, narrow=True), Cue(genre, spaced=True, narrow=True)
    for written in line.replace("、", ",").split(","):
        cue, spaced = narrow if written.lstrip().startswith("+") else broad
        opening, star, closing = written.partition("*")
        before = tuple(TOKEN.findall(opening))
        if "*" in closing:
            raise InputError(f"The cue '{written.strip()}' has several stars. Keep one.")
        if star:
            by_place[before, tuple(TOKEN.findall(closing))] = cue
        elif "~" in written:
            by_place[(), before] = spaced
        elif before:
            by_place[(), before] = cue
            if has_unspaced(written):
                by_place.setdefault((before, ()), spaced)
            else:
                for word in _CONNECTORS:
                    by_place[(*before, word), ()] = cue
                if genre == NO_GENRE and len(before) > 1:
                    by_place[(), (*before[:-1], f"{before[-1]}s")] = cue
    by_place.pop(((), ()), None)  # a star alone is no cue
