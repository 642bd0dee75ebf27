import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from genrefacet.indexer.core.errors import StoreError
from genrefacet.indexer.core.records import Failed, Origin
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.relabel.changes import Change, Edit
from genrefacet.indexer.relabel.labelled_writer import catch_up, labelled_writer
from genrefacet.indexer.relabel.ledger import read_ledger
from genrefacet.indexer.relabel.pending import applied_number
from genrefacet.indexer.relabel.transactions import correct
from genrefacet.indexer.stores.factory import open_store
from support.documents import filled_store, make_document
from support.relabelling import Admin

FLOOD = "https://a.example/news/1"
RULE = Change("rule add", rules=(Edit("a.example/*", {"genre": "blog"}, {"genre": None}),))

# Commits the first batch of a bulk change, which a server may do unasked, and dies.
KILLED_HALFWAY = """
import os, signal, sys
from genrefacet.cli import assemble
from genrefacet.indexer.relabel.labelled_writer import LabelledWriter

update = LabelledWriter.update
def update_and_die(self, cards):
    update(self, cards)
    self._writer.commit()
    os.kill(os.getpid(), signal.SIGKILL)

LabelledWriter.update = update_and_die
assemble()(sys.argv[1:])
"""


class WithWriter:
    """A store whose writer has a fault."""

    def __init__(self, store, writer):
        self._store = store
        self.writer = contextmanager(writer)

    def __getattr__(self, name):
        return getattr(self._store, name)


def test_a_change_during_a_run_comes_with_its_next_commit(admin, store):
    late = "https://a.example/late"
    with labelled_writer(store) as writer:
        writer.put([make_document(late), make_document(FLOOD, "Changed")])
        assert not correct(store, [FLOOD], {"genre": "faq"}, wait=0).applied
        store.log.append(RULE.to_entry())
        writer.commit()
        labels = admin.labels()
    assert (labels[FLOOD], labels[late]) == (("faq", "manual"), ("blog", "rule"))


def test_a_change_logged_as_the_holder_lets_go_is_not_left_behind(admin, store):
    late_changes = [RULE]

    def writer_with_a_late_change(wait):
        with store.writer(wait=wait) as writer:
            yield writer
            while late_changes:
                store.log.append(late_changes.pop().to_entry())

    with labelled_writer(WithWriter(store, writer_with_a_late_change)):
        pass
    assert admin.labels()[FLOOD] == ("blog", "rule")


def test_catching_up_leaves_a_busy_index_alone(admin, store):
    store.log.append(RULE.to_entry())
    with store.writer():
        catch_up(store)
        assert admin.labels()[FLOOD] == ("news", "model")
    catch_up(store)
    assert admin.labels()[FLOOD] == ("blog", "rule")


def test_a_change_that_the_store_refuses_stays_pending(admin, store):
    class Refusing:
        def update(self, cards):
            self.failed = [Failed(card.url, "disk is full", Origin()) for card in cards]

        def commit(self):
            return vars(self).pop("failed", [])

    def refusing_writer(wait):
        yield Refusing()

    with pytest.raises(StoreError, match=r"Change 1 is saved.*disk is full"):
        correct(WithWriter(store, refusing_writer), [FLOOD], {"genre": "faq"})
    assert applied_number(store) == 0
    catch_up(store)
    assert admin.labels()[FLOOD] == ("faq", "manual")


def test_overrides_can_be_sent_to_another_process(store):
    store.log.append(RULE.to_entry())
    correct(store, [FLOOD], {"topic": "health"})
    overrides = pickle.loads(pickle.dumps(read_ledger(store).overrides))
    assert overrides.apply(make_document(FLOOD).card).labels == (
        store.cards([page_id(FLOOD)])[page_id(FLOOD)].labels
    )


def test_a_bulk_change_killed_halfway_is_finished_by_the_next_command(location):
    admin = Admin(location)
    with filled_store(location, [make_document(f"https://a.example/{n}") for n in range(700)]):
        bulk = ["relabel", "set", "--site", "a.example", "--genre", "faq", "--yes"]
        command = [sys.executable, "-P", "-c", KILLED_HALFWAY, *bulk, "--index", location.index]
        assert subprocess.run(command, check=False).returncode == -signal.SIGKILL
    assert set(admin.labels().values()) == {("faq", "manual"), ("news", "model")}
    admin.run("stats")
    assert set(admin.labels().values()) == {("faq", "manual")}


def test_admins_at_once_lose_no_write(location):
    urls = [f"https://a.example/{n}" for n in range(6)]

    def work(labels):
        with open_store(location) as own:
            return [correct(own, [url], labels, wait=0).number for url in urls]

    with filled_store(location, map(make_document, urls)), ThreadPoolExecutor(3) as admins:
        wishes = [{"genre": "faq"}, {"topic": "jobs"}, {"kind": "course"}]
        numbers = [number for own in admins.map(work, wishes) for number in own]
    assert sorted(numbers) == list(range(1, 19))
    for facet, value in [pair for wish in wishes for pair in wish.items()]:
        assert Admin(location).labels(facet) == dict.fromkeys(urls, (value, "manual"))
