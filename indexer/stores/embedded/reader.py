"""Snapshots of the latest commit of an embedded index, on a read-only folder too."""

import re
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import tantivy

from ...core.selection import Selection, Term
from ..plan import UNLISTED, OneOf, plan
from .folder import COMMIT, MARKER, PagesFolder, disk_errors, read_marker
from .tantivy_query import translate

_MIRROR_ATTEMPTS = 5
_FEW_IDS = 100


@dataclass(frozen=True, slots=True)
class Snapshot:
    """One commit, with the schema of its own format, which its queries are built on."""

    searcher: tantivy.Searcher
    schema: tantivy.Schema
    lacking: frozenset[str]

    def query(self, selection: Selection, *, scored: bool) -> tantivy.Query:
        # With nothing to leave out, a query keeps tantivy's quick paths for plain terms.
        if selection.listed_only and not self._has_unlisted_pages():
            selection = replace(selection, listed_only=False)
        selection = replace(selection, terms=tuple(map(self._without_absent, selection.terms)))
        return translate(plan(selection, scored=scored, lacking=self.lacking), self.schema)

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
        with disk_errors(folder, "read", ValueError):
            self._open()

    def pages(self) -> PagesFolder:
        """Those that are in use now."""
        if self._given:
            return self._given
        with disk_errors(self._folder, "read"):
            marker = (self._folder / MARKER).read_bytes()
        known = self._marker
        if not known or known[0] != marker:
            known = self._marker = marker, read_marker(self._folder, marker)
        return known[1]

    def snapshot(self) -> Snapshot:
        with self._lock, disk_errors(self._folder, "read", ValueError):
            # Another user's merge is theirs alone until their next commit, and changes no result.
            with suppress(PermissionError):
                self._catch_up()
            return Snapshot(self._index.searcher(), self._index.schema, self._lacking)

    def rows(self, ids: Sequence[str]) -> Iterator[tantivy.Document]:
        """The stored parts of those of the documents that exist."""
        if not ids:
            return
        snapshot = self.snapshot()
        searcher = snapshot.searcher
        with disk_errors(self._folder, "read", ValueError):
            for _, address in searcher.search(snapshot.with_ids(ids), len(ids), count=False).hits:
                yield searcher.doc(address)

    def close(self) -> None:
        if self._mirror:
            self._mirror.cleanup()

    def _open(self) -> None:
        pages = self.pages()
        try:
            commit = _latest_commit(pages.path)
            self._index = self._open_in_place_or_mirror(pages.path)
        except (OSError, ValueError):
            if self.pages() == pages:
                raise
            self._open()  # a migration has just removed them
        else:
            self._opened, self._commit, self._lacking = pages, commit, pages.format.lacking

    def _catch_up(self) -> None:
        try:
            commit = _latest_commit(self._opened.path)
            if commit != self._commit:
                if self._mirror:
                    self._index = self._open_mirror(self._opened.path)
                else:
                    self._index.reload()
                self._commit = commit
        except (OSError, ValueError):
            if self.pages() == self._opened:
                raise
        if self.pages() != self._opened:
            self._open()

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


def _latest_commit(pages: Path) -> bytes:
    # Its content and not its time, which is too coarse to tell two quick commits apart.
    return (pages / COMMIT).read_bytes()


def open_index(pages: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(pages))
    index.config_reader("manual")
    return index
