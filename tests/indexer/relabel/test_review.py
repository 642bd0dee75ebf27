from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.urls import host_of, page_id
from genrefacet.indexer.relabel.review import review_queue
from support.documents import filled_store, make_document

FLOOD, FLU = "https://a.example/news/1", "https://a.example/news/2"
HELP, HOME = "https://a.example/help/1", "https://b.example/"


def urls(admin, *options):
    return [page["url"] for page in admin.relabel("review", *options)["pages"]]


def test_the_least_sure_come_first_until_someone_decides(admin, store):
    assert urls(admin, "--size", "2") == [FLU, HOME]
    assert urls(admin, "--site", "b.example") == [HOME]
    assert review_queue(store, size=1, skip={page_id(FLU)})[0].url == HOME
    admin.relabel("set", FLU, "--genre", "news")
    admin.relabel("rule", "add", "b.example/*", "--genre", "shop")
    assert set(urls(admin)) == {FLOOD, HELP}
    assert urls(admin, "--facet", "topic", "--size", "2") == [FLU, HOME]


def test_one_template_does_not_fill_the_queue(tmp_path):
    alike = [
        make_document(f"https://a.example/item/{n}", f"Item {n}", "in stock now", confidence=0.3)
        for n in range(300)
    ]
    others = [
        make_document(f"https://{word}.example/", word, f"{word} text", confidence=0.5)
        for word in ("rivers", "engines", "poems", "taxes")
    ]
    with filled_store(Location(str(tmp_path / "index")), alike + others) as store:
        queue = review_queue(store, size=5)
    assert len({host_of(item.url) for item in queue}) == 5


def test_the_list_shows_a_hostile_title_as_text(local_admin):
    with filled_store(local_admin.location, [make_document(HOME, "\x1b[2J[red]", confidence=0.1)]):
        shown = local_admin.run("relabel", "review").stdout
    assert "1.  [2J[red]" in shown
    assert "news 10%" in shown
