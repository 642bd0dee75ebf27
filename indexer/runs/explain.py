"""Finding the page that `explain` is asked about, with the models that label it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from ..classify.labeller import Labeller
from ..core.errors import InputError, UnusablePageError
from ..core.labels import Label
from ..core.location import Location
from ..core.page import Page
from ..core.records import Failed, RawPage, Skipped
from ..page.parser import parse_page
from ..relabel.page_choice import named_pages
from ..sources.inputs import read_paths
from ..stores.factory import open_labelled
from ..stores.shelved import stored_labeller
from ..text.analyzer import Analyzer


@dataclass(frozen=True, slots=True)
class PageToExplain:
    page: Page
    labeller: Labeller
    in_force: Mapping[str, Label] = field(default_factory=dict)


def page_to_explain(name: str, location: Location) -> PageToExplain:
    """`name` is a saved file, or else the URL or id of an indexed page."""
    # Unlike Path.exists, this says no to a URL that is too long for a file's name.
    return _from_file(name) if os.path.exists(name) else _from_index(name, location)  # noqa: PTH110


def _from_file(path: str) -> PageToExplain:
    records = list(islice(read_paths([path]), 2))
    if len(records) > 1:
        raise InputError(f"{path} holds more than one page. Index it, then give a page's URL.")
    reason = records[0].reason if records and isinstance(records[0], Skipped | Failed) else "empty"
    try:
        if records and isinstance(records[0], RawPage):
            return PageToExplain(parse_page(records[0], Analyzer()), Labeller())
    except UnusablePageError as error:
        reason = str(error)
    raise InputError(f"{path} holds no page ({reason}). Give an HTML file.")


def _from_index(page: str, location: Location) -> PageToExplain:
    if ":" not in page and page.lower().endswith((".html", ".htm")):
        raise InputError(f"There is no file {page}. Check the name, or give an indexed page's URL.")
    with open_labelled(location) as index:
        [key] = named_pages(index, [page])
        document = index.documents([key]).get(key)
        if document is None:
            raise InputError(f"'{page}' no longer has a title or text in {index.name}.")
        return PageToExplain(document.page, stored_labeller(index), document.card.labels)
