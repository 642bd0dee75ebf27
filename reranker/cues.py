"""Cue files: the words by which a query names a genre. data/cues.txt explains the format."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ..indexer.core.errors import InputError
from ..indexer.core.schemes import GENRE, canonical_label
from ..indexer.text.normalise import UNSPACED, fold_word, has_unspaced, simplify

BUILT_IN = Path(__file__).parent / "data" / "cues.txt"
NO_GENRE = "none"
FILLER = "filler"
TOKEN = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")

Tokens = tuple[str, ...]

_HEADING = re.compile(r"\[(.+)\]")
_CONNECTORS = ("of", "about", "on", "for")


@dataclass(frozen=True, slots=True)
class Cue:
    genre: str
    spaced: bool = False  # counts only if a space parts it from the subject


@dataclass(frozen=True, slots=True)
class Cues:
    by_place: Mapping[tuple[Tokens, Tokens], Cue]  # what stands before the subject, and after
    openings: frozenset[Tokens]
    longest: int


def tokens_of(text: str) -> Tokens:
    """Folded words and single Han characters. Not stems: imaging is no cue, though images is."""
    tokens = TOKEN.findall(simplify(text) if has_unspaced(text) else text)
    return tuple(map(fold_word, tokens))


def load_cues(path: Path | str | None = None, *, unspaced: bool = True) -> Cues:
    """The built-in cues, with those of a user's file over them. An edited file is read again.

    Without `unspaced`, Chinese cues are left out, which spares an English query their tables.
    """
    if path is None:
        return _cues(None, 0, unspaced)
    try:
        return _cues(Path(path), Path(path).stat().st_mtime_ns, unspaced)
    except OSError as error:
        raise InputError(f"Cannot read the cue file {path}: {error.strerror}.") from None


@lru_cache(maxsize=8)
def _cues(path: Path | None, _modified: int, unspaced: bool) -> Cues:
    by_place = dict(_read(BUILT_IN.read_text(encoding="utf-8"), BUILT_IN, unspaced))
    if path is not None:
        from ..indexer.text.decoding import read_text_file

        by_place.update(_read(read_text_file(path), path, unspaced))
    longest = max(len(part) for place in by_place for part in place)
    return Cues(by_place, frozenset(before for before, _ in by_place), longest)


def _read(text: str, path: Path, unspaced: bool) -> Iterator[tuple[tuple[Tokens, Tokens], Cue]]:
    genre = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        try:
            if heading := _HEADING.fullmatch(line):
                named = heading[1].strip().lower()
                genre = named if named in (NO_GENRE, FILLER) else canonical_label(GENRE, named)
            elif line and not line.startswith("#"):
                if genre is None:
                    raise InputError("A cue has no genre. Put a line such as [images] above it.")
                if unspaced or not has_unspaced(line) or path != BUILT_IN:
                    yield from _line_places(line, genre)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None


def _line_places(line: str, genre: str) -> Iterator[tuple[tuple[Tokens, Tokens], Cue]]:
    places = [place for cue in re.split("[,，、]", line) for place in _places(cue, genre)]
    # Where `下载` and `下载 *` both speak of the start of a query, the freer one holds.
    return iter(sorted(places, key=lambda place: not place[1].spaced))


def _places(written: str, genre: str) -> Iterator[tuple[tuple[Tokens, Tokens], Cue]]:
    if written.count("*") > 1:
        raise InputError(f"The cue '{written.strip()}' has several stars. Keep one.")
    if not (tokens := tokens_of(written)):
        return
    before, star, after = written.partition("*")
    if star:
        yield (tokens_of(before), tokens_of(after)), Cue(genre)
        return
    yield ((), tokens), Cue(genre)
    if has_unspaced(written):
        yield (tokens, ()), Cue(genre, spaced=True)
    else:
        yield from ((((*tokens, connector), ()), Cue(genre)) for connector in _CONNECTORS)
