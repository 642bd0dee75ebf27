"""One decision for a group of pages built alike, on both stores."""

from dataclasses import replace

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.runs.index import IndexOptions, index_records
from genrefacet.indexer.site.group_review import review_groups
from genrefacet.indexer.stores.factory import open_store
from support.blog import blog_page, prose
from support.documents import filled_store, make_document
from support.relabelling import Admin


def page(number):
    """Odd and even pages have two layouts, which nothing in their URLs tells apart."""
    kind = "recipe" if number % 2 else "diary"
    return blog_page(f"/p/{number}.html", f"Page {number}", f"<p>{prose(number)}</p>", kind)


def index(location, numbers):
    with open_store(location, create=True) as store:
        index_records(store, map(page, numbers), IndexOptions(workers=1))


def ruled(admin, genre):
    numbers = (url for url, label in admin.labels().items() if label == (genre, "rule"))
    return sorted(int(url.rpartition("/")[2].removesuffix(".html")) for url in numbers)


def odd_group(admin):
    groups = admin.relabel("groups")["groups"]
    return next(one for one in groups if int(one["samples"][0]["title"].split()[1]) % 2)


def test_a_group_label_holds_for_later_pages_until_it_is_undone(location):
    index(location, range(10))
    admin = Admin(location)
    group = odd_group(admin)
    assert (group["pages"], group["path"], len(group["samples"])) == (5, "/p/", 3)
    assert admin.relabel("group", group["key"], "--genre", "faq", "--dry-run")["changed"] == 5
    assert ruled(admin, "faq") == []
    admin.relabel("group", group["key"], "--genre", "faq")
    index(location, range(10, 30))
    assert ruled(admin, "faq") == list(range(1, 30, 2))
    last = admin.relabel("groups")["groups"][-1]
    assert (last["key"], last["decided"], last["expected_errors"]) == (group["key"], "faq", 0)
    assert len(admin.relabel("history", page(29).url)["changes"]) == 1
    assert admin.relabel("history", page(28).url)["changes"] == []
    assert admin.relabel("undo")["changed"] == 15
    assert ruled(admin, "faq") == []


def test_the_newer_of_a_group_and_a_pattern_wins_also_after_an_export(tmp_path):
    admin, other = (Admin(Location(str(tmp_path / name))) for name in "ab")
    for one in (admin, other):
        index(one.location, range(12))
    admin.relabel("rule", "add", "*/p/*", "--genre", "news")
    admin.relabel("group", odd_group(admin)["key"], "--genre", "faq")
    admin.relabel("rule", "add", "*/p/1*", "--genre", "shop")
    admin.relabel("set", page(3).url, "--genre", "form")
    assert (ruled(admin, "faq"), ruled(admin, "shop")) == ([5, 7, 9], [1, 10, 11])
    admin.run("relabel", "export", "--rules", "--out", tmp_path / "labels.csv")
    other.relabel("import", tmp_path / "labels.csv")
    assert other.labels() == admin.labels()
    admin.relabel("rule", "remove", 2)
    assert ruled(admin, "faq") == []
    with open_store(admin.location) as store:
        assert [entry["version"] for _, entry in store.log.after(0)] == [1, 2, 1, 1, 2]
    assert "has no group" in admin.refusal("relabel", "group", "nonesuch", "--genre", "faq")


def test_groups_come_by_expected_errors_with_samples_like_their_labels(tmp_path):
    def documents(group, count, **labels):
        for n in range(count):
            one = make_document(f"http://a.example/{group}/{labels.get('genre')}{n}", **labels)
            yield replace(one, card=replace(one.card, group=f"a.example#{group}"))

    pages = [*documents("sure", 30, confidence=0.95), *documents("alone", 1, confidence=0.1)]
    pages += [*documents("mixed", 6, confidence=0.5), *documents("mixed", 3, genre="faq")]
    with filled_store(Location(str(tmp_path / "i")), pages) as store:
        mixed, sure = review_groups(store)
    assert (mixed.expected_errors, sure.expected_errors) == pytest.approx((3.3, 1.5))
    assert sorted(one.label for one in mixed.samples) == ["faq", "news", "news"]
