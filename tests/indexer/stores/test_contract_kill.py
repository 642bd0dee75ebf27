"""Every store outlives a writer that is killed."""

import random
import subprocess
import sys
import time

from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.stores.factory import open_store
from support.paths import ROOT

WRITING = """
import itertools, sys
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store
from support.documents import make_document

with open_store(Location(sys.argv[1]), create=True) as store, store.writer() as writer:
    for step in itertools.count(1):
        writer.put(make_document(f"http://example.org/{step}/{n}", "Title") for n in range(20))
        store.shelf.save("state", str(step).encode() * 1000)
        writer.commit()
        store.log.append({"step": step})
        print(step, flush=True)
"""


def test_what_was_committed_stays_and_the_writer_is_free_at_once(location):
    chance, logged = random.Random(3), 0
    for _ in range(2):
        command = [sys.executable, "-c", WRITING, location.index]
        with subprocess.Popen(command, cwd=ROOT / "tests", stdout=subprocess.PIPE) as run:
            assert run.stdout.readline() == b"1\n"
            time.sleep(chance.uniform(0, 0.3))
            run.kill()
            steps = 1 + len(run.stdout.readlines())
        with open_store(location) as store, store.writer():
            urls = [document.card.url for document in store.scan(Selection())]
            state = store.shelf.load("state")
            numbers = [number for number, _ in store.log.after(logged)]
        committed = {f"http://example.org/{s + 1}/{n}" for s in range(steps) for n in range(20)}
        assert len(urls) == len(set(urls))
        assert committed <= set(urls)
        assert state in {str(step).encode() * 1000 for step in (steps, steps + 1)}
        assert len(numbers) in (steps, steps + 1)
        assert numbers == list(range(logged + 1, logged + len(numbers) + 1))
        logged = numbers[-1]
