"""Snapshots of the latest commit of an embedded index, on a read-only folder too."""

import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import tantivy

from ...core.errors import GenrefacetError
from ...core.selection import Selection, Term
from ..damage import DamagedPagesError
from ..plan import UNLISTED, Clause, OneOf, plan
from .checksums import PageChecksums, Stamps
from .folder import COMMIT, PagesFolder, disk_errors, marker_bytes, read_marker
from .tantivy_query import translate

_MIRROR_ATTEMPTS = 5
_FEW_IDS = 100
_TRUSTED_SECONDS = 0.02  # between looks at the files, so that they cost a busy server little


@dataclass(frozen=True, slots=True)
class Snapshot:
    """One commit, with the schema of its own format, which its queries are built on."""

    searcher: tantivy.Searcher
    schema: tantivy.Schema
    lacking: frozenset[str]
    commit: bytes  # changes whenever the pages may have

    def query(self, selection: Selection, *, scored: bool) -> tantivy.Query:
        return translate(self.plan(selection, scored=scored), self.schema)

    def plan(self, selection: Selection, *, scored: bool) -> Clause:
        # With nothing to leave out, a query keeps tantivy's quick paths for plain terms.
        if selection.listed_only and not self._has_unlisted_pages():
            selection = replace(selection, listed_only=False)
        selection = replace(selection, terms=tuple(map(self._without_absent, selection.terms)))
        return plan(selection, scored=scored, lacking=self.lacking)

    def _has_unlisted_pages(self) -> bool:
        field, [value] = UNLISTED.field, UNLISTED.values
        return field not in self.lacking and self.searcher.doc_freq(field, value) > 0

    def _without_absent(self, term: Term) -> Term:
        """Most variants are on no page, and a look-up costs a tenth of a clause."""
        if not (term.variants or term.stems):
            return term
        pages = self.searcher.doc_freq
        variants = tuple(
            words
            for words in term.variants
            if not "".join(words).isascii() or all(pages("body_words", word) for word in words)
        )
        stems = () if "form_units" in self.lacking else term.stems
        stems = tuple(stem for stem in stems if pages("form_units", stem))
        return replace(term, variants=variants, stems=stems)

    def with_ids(self, ids: Sequence[str]) -> tantivy.Query:
        """A set query builds an automaton first, which costs more than a few look-ups."""
        if len(ids) > _FEW_IDS:
            return tantivy.Query.term_set_query(self.schema, "id", list(ids))
        return tantivy.Query.const_score_query(translate(OneOf("id", tuple(ids)), self.schema), 0.0)


class Reader:
    """Follows the folder's marker from one format to the next, unless `pages` are given."""

    def __init__(self, folder: Path, pages: PagesFolder | None = None) -> None:
        self._folder = folder
        self._given = pages
        self._lock = threading.Lock()
        self._mirror: tempfile.TemporaryDirectory[str] | None = None
        self._marker: tuple[bytes, PagesFolder] | None = None
        self._checksums: tuple[PagesFolder, PageChecksums] | None = None
        self._opened: PagesFolder | None = None  # at the first read, which may never come
        self._commit = b""
        self._stamps: Stamps = {}
        self._looked_at = 0.0

    def pages(self) -> PagesFolder:
        """Those that are in use now."""
        if self._given:
            return self._given
        with disk_errors(self._folder, "read"):
            marker = marker_bytes(self._folder)
        known = self._marker
        if not known or known[0] != marker:
            known = self._marker = marker, read_marker(self._folder, marker)
        return known[1]

    def snapshot(self) -> Snapshot:
        with self.reading(), self._lock:
            try:
                self._catch_up()
            except PermissionError:
                # Another user's merge is theirs until their next commit, and changes no result.
                if not self._opened:
                    raise
            return Snapshot(self._index.searcher(), self._index.schema, self._lacking, self._commit)

    def damage(self) -> list[DamagedPagesError]:
        """Every damaged file of the pages in use."""
        try:
            with disk_errors(self._folder, "read"):
                found = self._checksums_of(pages := self.pages()).all_damage()
            if found and self.pages() != pages:
                return self.damage()
        except DamagedPagesError as marker:
            return [marker]
        if found:
            self._looked_at = 0.0
        return found

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Name the damaged file, if there is one, when tantivy or decoding fails."""
        with disk_errors(self._folder, "read", ValueError):
            try:
                yield
            except (GenrefacetError, OSError, MemoryError):
                raise
            except BaseException as error:
                # A panic in Rust is no Exception, and its class cannot be imported.
                failed = isinstance(error, Exception) or type(error).__name__ == "PanicException"
                if failed and (found := self.damage()):
                    raise found[0] from error
                raise

    def rows(self, ids: Sequence[str]) -> Iterator[tantivy.Document]:
        """The stored parts of those of the documents that exist."""
        if not ids:
            return
        snapshot = self.snapshot()
        searcher = snapshot.searcher
        with self.reading():
            for _, address in searcher.search(snapshot.with_ids(ids), len(ids), count=False).hits:
                yield searcher.doc(address)

    def close(self) -> None:
        if self._mirror:
            self._mirror.cleanup()

    def _catch_up(self) -> None:
        while True:
            pages, commit = self.pages(), None
            checksums = self._checksums_of(pages)
            try:
                commit = checksums.commit()
                recently = time.monotonic() - self._looked_at < _TRUSTED_SECONDS
                if not (recently and commit == self._commit and pages == self._opened):
                    self._load(pages, commit, checksums.verify(commit))
                return
            except (OSError, ValueError, DamagedPagesError):
                # A migration, a restore or a merge may just have removed the files.
                if self.pages() == pages and (commit is None or commit == checksums.commit()):
                    raise

    def _checksums_of(self, pages: PagesFolder) -> PageChecksums:
        known = self._checksums
        if not known or known[0] != pages:
            known = self._checksums = pages, PageChecksums(pages)
        return known[1]

    def _load(self, pages: PagesFolder, commit: bytes, stamps: Stamps) -> None:
        # tantivy would keep its mapping of a file that someone has copied over.
        replaced = any(self._stamps.get(name, stamp) != stamp for name, stamp in stamps.items())
        if pages != self._opened or replaced or (self._mirror and commit != self._commit):
            self._index = self._open_in_place_or_mirror(pages.path)
            self._lacking = pages.format.lacking
        elif commit != self._commit:
            self._index.reload()
        self._opened, self._commit, self._stamps = pages, commit, stamps
        self._looked_at = time.monotonic()

    def _open_in_place_or_mirror(self, pages: Path) -> tantivy.Index:
        try:
            return open_index(pages)
        except ValueError as error:
            if not re.search("Lockfile|PermissionDenied", str(error)):
                raise
            return self._open_mirror(pages)

    def _open_mirror(self, pages: Path, attempts: int = _MIRROR_ATTEMPTS) -> tantivy.Index:
        """tantivy's readers write a lock file, so give them a folder of links to the index."""
        self.close()
        self._mirror = tempfile.TemporaryDirectory(prefix="genrefacet-")
        mirror = Path(self._mirror.name)
        shutil.copyfile(pages / COMMIT, mirror / COMMIT)
        for path in pages.absolute().iterdir():
            if path.name != COMMIT and not path.name.startswith("."):
                (mirror / path.name).symlink_to(path)
        try:
            return open_index(mirror)
        except ValueError:
            if not attempts:
                raise
            return self._open_mirror(pages, attempts - 1)  # the owner merged a segment away


def open_index(pages: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(pages))
    index.config_reader("manual")
    return index
