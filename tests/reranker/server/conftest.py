import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.relabel.changes import Change
from genrefacet.indexer.relabel.labelled_writer import catch_up
from genrefacet.indexer.relabel.ledger import read_ledger
from support.browser import Visit, chromium, client_of, serving
from support.documents import filled_store, make_document

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'


def _documents():
    for n in range(12):
        yield make_document(
            f"http://news.paper{n}.example/flu",
            f"Bird flu report {n}",
            f"Bird flu was found on farm {n}.",
            topic="health" if n % 2 else "society",
            facets={"kind": "brief" if n < 4 else "story/long"},
            published=f"2025-{n + 1:02}-15",
            captured="2026-01-02T03:04:05Z",
            confidence=0.3 + n / 100,
        )
    yield make_document(
        "http://help.example/faq",
        "Bird flu questions",
        "Who are we? A clinic. Are eggs safe? Cooked eggs are, even with bird flu about.",
        genre="faq",
        questions=(("Who are we?", "A clinic."), ("Are eggs safe?", "Cooked eggs are.")),
    )
    yield make_document(
        "http://photos.example/marsh",
        "Bird flu survey",
        "The marsh at dawn.",
        genre="images",
        images=("http://photos.example/1.jpg", "http://photos.example/gone.jpg", "javascript:1"),
        captured="2026-01-02T03:04:05Z",
    )
    yield make_document("http://zh.example/1", "禽流感疫情", "专家介绍了禽流感的预防方法。")
    yield make_document(
        "javascript:window.ran=1",
        f"hostile {MARKUP}",
        f"hostile {MARKUP} " + "w" * 300,
        genre="faq",
        facets={"kind": "'><b id=injected>"},
        questions=((f"hostile {MARKUP}?", MARKUP),),
        confidence=0.1,
    )


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """An index that a module's tests share, and leave as they found it."""
    with filled_store(Location(str(tmp_path_factory.mktemp("web") / "i")), _documents()) as store:
        yield store


@pytest.fixture(scope="module")
def client(store):
    with client_of(store, max_body_bytes=100_000) as client:
        yield client


@pytest.fixture(scope="module")
def address(store):
    with serving(store) as address:
        yield address


@pytest.fixture
def own_store(tmp_path):
    with filled_store(Location(str(tmp_path / "own")), _documents()) as store:
        yield store


@pytest.fixture(scope="module")
def _either_store(module_location):
    with filled_store(module_location, _documents()) as store:
        yield store


@pytest.fixture
def either_store(_either_store):
    """Each kind of store in turn, with no correction or rule in force. Its history goes on."""
    yield _either_store
    for number, _ in list(read_ledger(_either_store).standing()):
        _either_store.log.append(Change("undo", target=number).to_entry())
    catch_up(_either_store)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens tabs, and fails the test if a script failed or the page broke its own policy."""
    visits = []

    def open_tab(address, **context):
        visits.append(Visit(browser, address, **context))
        return visits[-1]

    yield open_tab
    for one in visits:
        one.context.close()
        assert one.errors == []
