import pytest

from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.relabel.changes import Change
from genrefacet.indexer.relabel.labelled_writer import catch_up
from genrefacet.indexer.relabel.model_updates import base_model
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.shelved import current_models, save_models
from support.crawls import write_jsonl
from support.relabelling import Admin, model_file, word_model

NOTICES = [f"https://a.example/notices/{number}" for number in range(14)]
STORIES = [f"https://a.example/stories/{number}" for number in range(14)]


def crawl(folder, urls):
    def text(url):
        return "river closed apply deadline" if "notices" in url else "river rose crowds watched"

    return write_jsonl(folder / "crawl.jsonl", [{"url": url, "text": text(url)} for url in urls])


def indexed(location, folder):
    """An admin whose model calls all of these pages news."""
    admin = Admin(location)
    first = model_file(folder, word_model("genre", river="news", engine="shop"))
    admin.json("index", crawl(folder, NOTICES + STORIES), "--workers=1", "--model", first)
    return admin


@pytest.fixture
def admin(tmp_path):
    return indexed(Location(str(tmp_path / "index")), tmp_path)


def teach(admin):
    admin.relabel("set", *NOTICES[:10], "--genre", "official")
    admin.relabel("set", *STORIES[:10], "--genre", "news")


def models_of(admin):
    with open_store(admin.location) as store:
        return current_models(store)


def test_corrections_teach_the_model_for_the_rest_of_the_site(location, tmp_path):
    admin = indexed(location, tmp_path)
    teach(admin)
    admin.relabel("rule", "add", NOTICES[-1], "--genre", "form")
    assert admin.relabel("retrain") == {
        "genre": {"corrections": 20, "accuracy_before": 0.5, "accuracy_after": 1.0, "adopted": True}
    }
    assert admin.labels()[NOTICES[10]] == ("news", "model")
    assert admin.relabel("predict", "--dry-run") == {"changed": 3, "predicted": 28}
    assert admin.relabel("predict") == {"changed": 3, "predicted": 28}

    later = "https://a.example/notices/later"
    summary = admin.json("index", crawl(tmp_path, [*NOTICES, *STORIES, later]), "--workers=1")
    assert (summary["indexed"], summary["unchanged"]) == (1, 28)
    labels = admin.labels()
    assert labels[NOTICES[10]] == labels[later] == ("official", "model")
    assert (labels[NOTICES[-1]], labels[STORIES[-1]]) == (("form", "rule"), ("news", "model"))


def test_correcting_errors_alone_does_not_overturn_the_right_labels(admin):
    admin.relabel("set", *NOTICES[:10], "--genre", "official")
    assert admin.relabel("retrain")["genre"]["adopted"]
    admin.relabel("predict")
    labels = admin.labels()
    assert {labels[url] for url in NOTICES[10:]} == {("official", "model")}
    assert {labels[url] for url in STORIES} == {("news", "model")}


def test_a_few_corrections_to_one_label_do_not_spread_it_over_the_site(admin, tmp_path):
    offers = [f"https://a.example/offers/{number}" for number in range(40)]
    tests = [f"https://a.example/tests/{number}" for number in range(3)]
    pages = [{"url": url, "text": "engine engine river sale price"} for url in offers]
    pages += [{"url": url, "text": "engine report today"} for url in tests]
    admin.json("index", write_jsonl(tmp_path / "more.jsonl", pages), "--workers=1")
    admin.relabel("set", *tests, *STORIES[:3], "--genre", "news")
    assert admin.relabel("retrain")["genre"]["adopted"]
    admin.relabel("predict")
    labels = admin.labels()
    assert {labels[url] for url in offers} == {("shop", "model")}


def test_a_worse_model_is_not_kept(admin, monkeypatch):
    worse = word_model("genre", river="shop", engine="news")
    monkeypatch.setattr("genrefacet.indexer.relabel.retraining.adapt", lambda *_: worse)
    teach(admin)
    before = models_of(admin)
    assert "the old one stays" in admin.run("relabel", "retrain").stderr
    assert models_of(admin) == before


def test_retraining_starts_from_the_first_model_each_time(admin):
    teach(admin)
    before = models_of(admin)
    admin.relabel("retrain", "--dry-run")
    assert models_of(admin) == before
    admin.relabel("retrain")
    once = models_of(admin)
    admin.relabel("retrain")
    assert before != once == models_of(admin)
    with open_store(admin.location) as store:
        assert base_model(store, "genre") == word_model("genre", river="news", engine="shop")


def test_going_back_to_the_shipped_models(admin):
    assert admin.relabel("predict", "--shipped")["predicted"] == 28
    assert models_of(admin) == {}
    assert "cannot be undone" in admin.refusal("relabel", "undo", "1")
    teach(admin)
    admin.relabel("retrain")
    with open_store(admin.location) as store:
        assert base_model(store, "genre") == Labeller().model("genre")


def test_a_users_model_fixes_the_labels_of_its_facet(admin, tmp_path):
    kinds = model_file(tmp_path, word_model("kind", river="water", engine="machine"))
    assert admin.relabel("predict", "--model", kinds)["changed"] == 28
    assert "machine, water" in admin.refusal("relabel", "set", NOTICES[0], "--label", "kind=air")
    assert admin.relabel("set", NOTICES[0], "--label", "kind=machine")["changed"] == 1


def test_a_model_that_reads_html_gets_it_from_the_next_index_run(tmp_path):
    admin = Admin(Location(str(tmp_path / "index")))
    page = write_jsonl(tmp_path / "page.jsonl", [{"url": NOTICES[0], "html": "<p>river</p>"}])
    admin.json("index", page, "--workers=1")
    joint = model_file(tmp_path, word_model("genre", "jfc", river="news", engine="shop"))
    assert admin.relabel("predict", "--model", joint)["predicted"] == 1
    assert admin.relabel("predict")["predicted"] == 0
    assert admin.json("index", page, "--workers=1")["indexed"] == 1


def test_a_predict_that_was_killed_is_finished(admin):
    with open_store(admin.location) as store:
        store.log.append(Change("predict").to_entry())
        save_models(store, [word_model("genre", river="images", engine="shop")])
        catch_up(store)
    assert set(admin.labels().values()) == {("images", "model")}
