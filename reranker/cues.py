"""Cue files: the words by which a query names a genre. data/cues.txt explains the format."""

import re
from collections.abc import Mapping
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
Place = tuple[Tokens, Tokens]  # what stands before the subject, and what after

_HEADING = re.compile(r"\[(.+)\]")
_CONNECTORS = ("of", "about", "on", "for")


@dataclass(frozen=True, slots=True)
class Cue:
    genre: str
    spaced: bool = False  # counts only if a space parts it from the subject


@dataclass(frozen=True, slots=True)
class Cues:
    by_place: Mapping[Place, Cue]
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
    lines = BUILT_IN.read_text(encoding="utf-8").splitlines()
    by_place = _read("\n".join(lines if unspaced else filter(str.isascii, lines)), BUILT_IN)
    if path is not None:
        from ..indexer.text.decoding import read_text_file

        by_place.update(_read(read_text_file(path), path))
    longest = max(len(part) for place in by_place for part in place)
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
    cue, spaced = Cue(genre), Cue(genre, spaced=True)
    for written in line.replace("、", ",").split(","):
        before, *after = (tuple(TOKEN.findall(part)) for part in written.split("*"))
        if len(after) > 1:
            raise InputError(f"The cue '{written.strip()}' has several stars. Keep one.")
        if written.lstrip().startswith("~") and before:
            by_place[(), before] = spaced
        elif after and (before or after[0]):
            by_place[before, after[0]] = cue
        elif before:
            by_place[(), before] = cue
            if has_unspaced(written):
                by_place.setdefault((before, ()), spaced)
            else:
                by_place.update((((*before, word), ()), cue) for word in _CONNECTORS)
