"""Groups that keep their key while their site changes, because a decision names them."""

import threading
from itertools import islice

import orjson

from ..relabel.affected_pages import cards_in_groups
from ..relabel.changes import Change
from ..relabel.patterns import PageGroup, parse_scope
from ..stores.labelled_index import LabelledIndex
from ..stores.protocol import Shelf
from .groups import Build, KeptGroups, examples
from .links import text_hash

_PAGES_READ = 300
_saving = threading.Lock()  # a site's groups share a file, and a server's admins a process


def keep_named_groups(index: LabelledIndex, change: Change) -> None:
    """Call it before the change is logged, so that no rule names a group that is not kept."""
    for edit in change.rules:
        if isinstance(scope := parse_scope(edit.subject), PageGroup) and any(edit.labels.values()):
            keep_group(index, scope.key)


def keep_group(store: LabelledIndex, key: str) -> None:
    """From now on, pages built like this group's get its key."""
    site = key.rpartition("#")[0]
    ids = (card.id for card in cards_in_groups(store, [key]))
    documents = store.documents(list(islice(ids, _PAGES_READ)))
    if builds := examples(documents[one].page for one in sorted(documents)):
        with _saving:
            kept = {**kept_groups(store.shelf, site), key: builds}
            store.shelf.save(_shelved_name(site), orjson.dumps(kept, default=list))


def kept_groups(shelf: Shelf, site: str) -> KeptGroups:
    stored = orjson.loads(shelf.load(_shelved_name(site)) or b"{}")
    return {
        key: [Build(markup, shape, tuple(place)) for markup, shape, place in builds]
        for key, builds in stored.items()
    }


def _shelved_name(site: str) -> str:
    return f"groups-{text_hash(site):016x}"
