"""From the paths that a user gives to the files under them."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError
from ..core.records import UNFINISHED
from ..text.decoding import decode_text
from .payloads import CRAWLERS_OWN

STANDARD_INPUT = "-"


@dataclass(frozen=True, slots=True)
class InputFile:
    path: str
    trail: str = ""  # its path within the folder that was given; empty if it was given itself


def input_files(paths: Sequence[str]) -> Iterator[InputFile]:
    """Each file once, in the same order every time. A bad path is refused at the call."""
    given = [os.fspath(path) for path in paths]
    for path in given:
        _check(path)
    seen: set[int] = set()
    return (file for path in given for file in _files_under(path, seen))


def _check(path: str) -> None:
    if path == STANDARD_INPUT:
        return
    shown = readable_path(path)
    if "://" in path and not os.path.lexists(path):
        on_the_web = path.lower().startswith(("http://", "https://"))
        remedy = "Save the pages first, with wget for one," if on_the_web else "Copy or mount it,"
        raise InputError(f"{shown} is a URL. {remedy} and give the files.")
    try:
        mode = os.stat(path).st_mode  # noqa: PTH116 (Path would take "" for ".")
    except FileNotFoundError as error:
        raise InputError(f"{shown} does not exist. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {shown}: {error.strerror}. Check the path.") from error
    if not os.access(path, os.R_OK | (os.X_OK if stat.S_ISDIR(mode) else 0)):
        raise InputError(f"Cannot read {shown}: permission denied. Check its owner and mode.")


def _files_under(given: str, seen: set[int]) -> Iterator[InputFile]:
    if given == STANDARD_INPUT or not Path(given).is_dir():
        if given == STANDARD_INPUT or _is_new(given, seen):
            yield InputFile(given)
        return
    # Links wait until all else is read, so that a file is met under its true name first.
    links: list[InputFile] = []
    yield from _walk(InputFile(given), seen, links)
    for link in links:
        yield from _walk(link, seen, links)


def _walk(top: InputFile, seen: set[int], links: list[InputFile]) -> Iterator[InputFile]:
    waiting = [top]
    while waiting:
        file = waiting.pop()
        if not _is_new(file.path, seen):
            continue
        try:
            mode = Path(file.path).stat().st_mode
            if stat.S_ISDIR(mode):
                waiting.extend(() if _is_an_index(file) else reversed(_children(file, links)))
            elif stat.S_ISREG(mode):  # a pipe or device in a folder would never end
                yield file
        except OSError:
            if os.path.exists(file.path) or not os.path.islink(file.path):  # noqa: PTH110, PTH114
                yield file  # reading it reports the cause


def _is_an_index(folder: InputFile) -> bool:
    """`genrefacet index .` would read the index that it writes, whose files come and go."""
    path = Path(folder.path)
    marked = bool(folder.trail) and (path / "genrefacet.json").is_file()
    return marked and any(path.glob("pages*/meta.json"))


def _children(folder: InputFile, links: list[InputFile]) -> list[InputFile]:
    with os.scandir(folder.path) as entries:
        listed = sorted((entry.name, entry.path, entry.is_symlink()) for entry in entries)
    children: list[InputFile] = []
    for name, path, is_link in listed:
        if not is_litter(name):
            trail = f"{folder.trail}/{name}" if folder.trail else name
            (links if is_link else children).append(InputFile(path, trail))
    return children


def _is_new(path: str, seen: set[int]) -> bool:
    try:
        status = Path(path).stat()
    except OSError:
        return True
    identity = status.st_dev << 128 | status.st_ino
    is_new = identity not in seen or not status.st_ino
    seen.add(identity)
    return is_new


_LITTER = frozenset({".git", ".hg", ".svn", ".DS_Store", "__MACOSX", "Thumbs.db", "hts-cache"})
_LITTER_STARTS = ("._", "~$", ".~lock.")  # the last two mark an Office file as open
_WACZ_PAGE_LIST = re.compile(r"(?:^|/)pages/(?:pages|extraPages)\.jsonl$")


def is_litter(name: str) -> bool:
    """Left in a folder or archive by the system or a tool, and never a part of the crawl."""
    return name in _LITTER or name.startswith(_LITTER_STARTS)


def reason_to_pass_over(name: str) -> str | None:
    if name.endswith(".open"):
        return UNFINISHED
    if _WACZ_PAGE_LIST.search(name):  # it repeats, as bare text, pages that the WARCs hold
        return CRAWLERS_OWN
    return None


def readable_path(name: str) -> str:
    """A path as valid text, though the file system holds it in GBK or another old encoding."""
    try:
        name.encode()
    except UnicodeEncodeError:
        return "/".join(map(decode_text, os.fsencode(name).split(b"/")))
    return name
