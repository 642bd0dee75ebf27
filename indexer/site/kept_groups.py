"""Groups that keep their key while their site changes, because a decision names them."""

from itertools import islice

import orjson

from ..stores.protocol import Shelf, Store
from .groups import Build, KeptGroups, examples
from .links import text_hash
from .survey import pages_under

_PAGES_READ = 300


def keep_group(store: Store, key: str) -> None:
    """From now on, pages built like this group's get its key. Hold the index's writer meanwhile."""
    site = key.rpartition("#")[0]
    ids = (card.id for card in store.scan_cards(pages_under(site)) if card.group == key)
    documents = store.documents(list(islice(ids, _PAGES_READ)))
    if builds := examples(documents[one].page for one in sorted(documents)):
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
