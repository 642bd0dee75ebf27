"""`tune`, and what searches make of it, on both stores."""

import random
import re

import pytest

from genrefacet.api import Index
from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.location import Location
from genrefacet.reranker import reloader
from genrefacet.reranker.query.synonyms import read_line
from support.documents import filled_store, make_document
from support.relabelling import Admin

SITE = "http://shop.example"
CONTACT = f"{SITE}/contact"


def documents():
    for n in range(230):  # more than a search's first candidates
        yield make_document(f"{SITE}/old/{n}", f"Kettle {n}", f"A kettle, kettle number {n}.")
    filler = "and many other words besides " * 20
    yield make_document(f"{SITE}/help/scale", "Scale", f"A kettle {filler}", genre="faq")
    yield make_document(f"{SITE}/new/one", "Fresh", f"One kettle {filler} more", topic="health")
    yield make_document(CONTACT, "Reach us", "We are in from nine to five.", genre="form")
    yield make_document(f"{SITE}/1", "Laptops", "A laptop for work.")
    yield make_document(f"{SITE}/2", "Portables", "A notebook computer for work.")
    yield make_document(f"{SITE}/3", "Paper", "A notebook of paper.")
    yield make_document(f"{SITE}/4", "机房", "计算机教室在三楼。")
    yield make_document(f"{SITE}/5", "Branch", "Our New York branch.")
    yield make_document(f"{SITE}/6", "Slang", "Some say NYC.")


@pytest.fixture(scope="module")
def shared(module_location):
    with filled_store(module_location, documents()):
        return Admin(module_location)


@pytest.fixture
def admin(shared):
    yield shared
    if ids := [one["id"] for one in shared.json("tune", "list")["settings"]]:
        shared.run("tune", "remove", *ids)


def paths(admin, query, *options):
    hits = admin.json("search", query, "--view", "flat", *options)["hits"]
    return [hit["url"].removeprefix(SITE) for hit in hits]


def test_synonyms_widen_a_search_and_show_why(admin, tmp_path):
    file = tmp_path / "synonyms.txt"
    lines = "# ours\r\nLaptop, notebook computer\r\n\r\n电脑，计算机\r\nnyc => new york\r\n"
    file.write_bytes(lines.encode("gb18030"))
    assert admin.json("tune", "synonyms", file)["changed"] == 3
    assert paths(admin, "laptops") == ["/1", "/2"]
    assert paths(admin, "notebook computers for work") == ["/2", "/1"]
    assert "/1" not in paths(admin, "notebook")
    assert paths(admin, '"laptop"') == paths(admin, "laptop", "--no-tuned") == ["/1"]
    assert (paths(admin, "nyc"), paths(admin, "new york")) == (["/5"], ["/5"])
    found = admin.json("search", "電腦教室", "--view", "flat", "--explain")
    [hit] = found["hits"]
    assert (found["relaxed"], found["corrected"]) == (False, None)
    assert hit["highlights"]["snippet"][0][0] == 0
    assert "searched with the synonyms 电脑, 计算机" in hit["explanation"]
    file.write_text("paper, portables")
    admin.run("tune", "synonyms", file)
    assert paths(admin, "laptop") == ["/1"]
    admin.run("tune", "undo")
    assert paths(admin, "laptop") == ["/1", "/2"]


def test_a_new_setting_is_reported_with_the_id_that_removes_it(admin):
    admin.run(
        "tune", "remove", re.findall(r"setting (\d+)", admin.run("tune", "hide", "faq").stderr)[0]
    )
    said = admin.run("tune", "boost", "genre=form", 2).stderr
    [setting] = admin.json("tune", "list")["settings"]
    [change, *_] = admin.json("tune", "history")["changes"]
    assert setting["id"] != change["change"]
    assert f"setting {setting['id']}. 'genrefacet tune undo {change['change']}'" in said


def test_a_large_score_is_explained_without_an_exponent(admin):
    admin.run("tune", "boost", "genre=form", 1000)
    [hit] = admin.json("search", "reach us", "--view", "flat", "--explain")["hits"]
    assert re.match(r"relevance \d+,\d{3}: .*× 1,000, as an admin", hit["explanation"][0])


def test_a_pinned_page_comes_first_in_every_view_though_it_lacks_the_words(admin):
    before = admin.json("search", "kettle")["total"]
    admin.run("tune", "pin", "Kettles", CONTACT)
    admin.run("tune", "pin", "kettle", f"{SITE}/new/one")
    wanted = [CONTACT, f"{SITE}/new/one"]
    for view, part in (("groups", "top"), ("blend", "hits"), ("flat", "hits")):
        found = admin.json("search", "KETTLE", "--view", view, "--explain")
        assert [hit["url"] for hit in found[part][:2]] == wanted
        assert "pinned" in " ".join(found[part][0]["explanation"])
        assert (found["total"], found["facets"]["genre"]["form"]) == (before + 1, 1)
    assert paths(admin, "kettle", "--genre", "faq") == ["/help/scale"]
    assert "/contact" not in paths(admin, "kettle", "--page", 2) + paths(admin, "kettle number")
    admin.run("tune", "pin", "zzyzx", CONTACT)
    assert paths(admin, "zzyzx") == ["/contact"]


@pytest.mark.parametrize(
    ("pattern", "factor", "first"),
    [
        ("shop.example/new/*", 100, ["/new/one"]),
        ("/help/*", 100, ["/help/scale"]),
        ("genre:faq", 100, ["/help/scale"]),
        ("topic=health", 100, ["/new/one"]),
        ("shop.example/old/*", 0.001, ["/help/scale", "/new/one"]),
    ],
)
def test_a_boost_reaches_beyond_the_first_candidates(admin, pattern, factor, first):
    admin.run("tune", "boost", pattern, factor)
    assert sorted(paths(admin, "kettle")[: len(first)]) == first
    found = admin.json("search", "kettle", "--view", "flat", "--explain")
    assert any(f"× {factor:g}, as an admin" in hit["explanation"][0] for hit in found["hits"])
    admin.run("tune", "boost", pattern, 1)
    assert paths(admin, "kettle")[0].startswith("/old/")


def test_groups_are_hidden_and_renamed(admin):
    admin.run("tune", "hide", "news")
    admin.run("tune", "rename", "faq", "Help desk")
    found = admin.json("search", "kettle")
    assert (found["total"], found["facets"]["genre"]) == (1, {"faq": 1})
    assert [(one["genre"], one["group_name"]) for one in found["groups"]] == [("faq", "Help desk")]
    assert "Help desk (faq)" in admin.run("search", "kettle").stdout
    assert admin.json("search", "kettle genre:news")["total"] == 231


def test_tuning_has_its_history_and_moves_to_another_index(tmp_path, monkeypatch):
    monkeypatch.setattr(reloader, "REFRESH_SECONDS", 0)
    admin, other = (Admin(Location(str(tmp_path / name))) for name in "ab")
    for one in (admin, other):
        with filled_store(one.location, list(documents())[-9:]):
            pass
    admin.run("relabel", "set", CONTACT, "--genre", "faq")
    admin.run("tune", "pin", "hours", CONTACT, "--who", "Mei")
    admin.run("tune", "rename", "faq", "答疑", "--lang", "zh")
    assert "No indexed page matches" in admin.run("tune", "boost", "nowhere.example/*", 2).stderr
    assert admin.relabel("undo")["changed"] == 1
    oldest = admin.json("tune", "history")["changes"][-1]
    assert (oldest["who"], oldest["what"]) == ("Mei", f"pin hours → {CONTACT}")
    (tmp_path / "tuning.jsonl").write_text(admin.run("tune", "export").stdout)
    with Index(other.location.index) as index:
        assert index.search("hours")["total"] == 0
        assert other.json("tune", "import", tmp_path / "tuning.jsonl")["changed"] == 3
        assert index.search("hours")["total"] == 1
    assert other.json("tune", "list") == admin.json("tune", "list")

    admin.run("relabel", "set", CONTACT, "--label", "desk=front", "--new")
    for setting in (("hide", "desk=front"), ("boost", "desk=front", 2)):
        admin.run("tune", *setting)
    (tmp_path / "tuning.jsonl").write_text(admin.run("tune", "export").stdout)
    assert other.json("tune", "import", tmp_path / "tuning.jsonl")["changed"] == 2
    assert paths(other, "hours") == ["/contact"]
    other.run("relabel", "set", CONTACT, "--label", "desk=front", "--new")
    assert paths(other, "hours") == []


def test_tuning_outlives_a_crawl_and_comes_back_from_a_backup(location, tmp_path):
    admin = Admin(location)
    (crawl := tmp_path / "crawl.csv").write_text(f"url,title,text\n{CONTACT},Us,Nine to five\n")
    admin.run("index", crawl, "--workers", 1)
    admin.run("tune", "pin", "zzyzx", CONTACT)
    admin.run("backup", tmp_path / "backup")
    crawl.write_text(f"url,title,text\n{CONTACT},Us,Ten to six\n")
    admin.run("index", crawl, "--workers", 1, "--sync")
    assert paths(admin, "zzyzx") == ["/contact"]
    admin.run("tune", "undo")
    assert paths(admin, "zzyzx") == []
    admin.run("restore", tmp_path / "backup", "--yes")
    assert paths(admin, "zzyzx") == ["/contact"]


def test_what_cannot_be_set_is_refused_and_changes_nothing(admin, tmp_path):
    (tmp_path / "bad.txt").write_text("a, b\nlonely\n")
    for arguments, reason in (
        (("synonyms", tmp_path / "bad.txt"), "bad.txt, line 2"),
        (("import", tmp_path / "bad.txt"), "bad.txt, line 1"),
        (("pin", "kettle", f"{CONTACT}s"), f"Did you mean '{CONTACT}'"),
        (("pin", "\x1b[32mkettle", CONTACT), "U+001B"),
        (("pin", "!!", CONTACT), "no word"),
        (("pin", "kettle site:a.example", CONTACT), "any filter"),
        (("pin", "tea OR coffee", CONTACT), "each side"),
        (("boost", "*", "nan"), "cannot be nan"),
        (("boost", "*", 0), "cannot be 0"),
        (("boost", "genre=fqa", 2), "Did you mean 'faq'"),
        (("hide", "gnere=faq"), "Did you mean 'genre'"),
        (("rename", "faq", "\x1b[2J"), "visible"),
        (("remove", 999), "no setting 999"),
    ):
        assert reason in admin.refusal("tune", *arguments)
    assert admin.json("tune", "list") == {"settings": []}


@pytest.mark.parametrize(
    "line", ["a, b", r"1\,000, thousand", "i-pod, i pod => ipod", r"\#1, a\=>b, c\\", "甲、乙"]
)
def test_a_line_of_synonyms_reads_back_as_it_is_stored(line):
    read = read_line(line)
    assert read_line(read.text) == read
    assert len({*read.asked, *read.sought}) in (2, 3)


def test_any_line_that_is_taken_can_be_read_again_by_a_search():
    chance, pieces = random.Random(1), [*"ab  ,，;\t#\\=->＝＞→", "=>"]
    lines = ("".join(chance.choices(pieces, k=chance.randint(3, 9))) for _ in range(20_000))
    taken = 0
    for line in lines:
        try:
            read = read_line(line)
        except InputError:
            continue
        assert read_line(read.text) == read, line
        taken += 1
    assert taken > 1000


@pytest.mark.parametrize(
    ("line", "stored"),
    [
        ("ipod => ipod", "ipod => ipod"),
        ("tv, tv", "tv => tv"),
        ("tv\ttelevision, telly\t\t", "tv, television, telly"),
        ("tv;television；电视", "tv, television, 电视"),
        ("nyc, ny -> new york", "nyc, ny => new york"),
        ("C#, c sharp  # a language, not a note", "C#, c sharp"),
    ],
)
def test_a_line_is_read_as_people_write_it(line, stored):
    assert read_line(line).text == stored


def test_a_word_that_stands_for_itself_and_empty_rows_harm_no_search(admin, tmp_path):
    (file := tmp_path / "synonyms.csv").write_text('"# ours, all",\nlaptop => laptop,\n,\n')
    assert admin.json("tune", "synonyms", file)["changed"] == 1
    assert paths(admin, "laptop") == ["/1"]


@pytest.mark.parametrize("line", ["a", "a,", "a =>", "=> b", "a => b => c", "a, " + "b" * 101])
def test_a_line_that_is_no_synonyms_is_refused(line):
    with pytest.raises(InputError):
        read_line(line)


def test_a_pin_leaves_a_relaxed_search_its_other_pages(admin):
    before = admin.json("search", "kettle zzyzx", "--view", "flat")
    admin.run("tune", "pin", "kettle zzyzx", CONTACT)
    after = admin.json("search", "kettle zzyzx", "--view", "flat")
    assert (after["total"], after["missing"]) == (before["total"] + 1, ["zzyzx"])
    assert after["hits"][0]["url"] == CONTACT
