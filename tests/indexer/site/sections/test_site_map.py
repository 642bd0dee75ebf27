import random
from dataclasses import replace
from functools import cache

import pytest

from benchmarks.sections import made_up_site, measure, read_pages, real_site
from benchmarks.synthetic_sites import NAMES, SHAPES, Shape, synthetic_shop, synthetic_site
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.site.sections.cluster_options import ClusterMethod, ClusterOptions, Signal
from genrefacet.indexer.site.sections.scores import scores_against
from genrefacet.indexer.site.sections.site_map import map_sites
from genrefacet.indexer.site.sections.site_pages import latest_pages
from support.documents import make_document
from support.paths import needs_shared

DEFAULT = ClusterOptions()
NEITHER = ClusterOptions(ignored=frozenset(Signal))


@cache
def site(shape):
    return made_up_site(SHAPES[shape], 120)


def sections(pages, options=DEFAULT):
    return {
        section.name: frozenset(page.id for page in section.pages)
        for each in map_sites(pages, options)
        for section in each.sections
    }


def filed(paths):
    documents = (make_document(f"http://example.org/{path}", "Title") for path in paths)
    return latest_pages(documents)


@pytest.mark.parametrize("shape", SHAPES)
def test_sections_are_found_however_the_site_shows_them(shape):
    assert measure(*site(shape), DEFAULT).bcubed_f >= 0.85


@pytest.mark.parametrize("shape", ["breadcrumbs", "query parameter", "numbered folders", "lists"])
def test_sections_have_the_names_that_the_site_gives_them(shape):
    assert list(sections(site(shape)[0]))[:2] == list(NAMES[:2])


@pytest.mark.parametrize("named_in", ["line", "class", "link"])
def test_products_on_one_path_go_by_the_category_that_they_name(named_in):
    made = list(synthetic_shop(200, named_in=named_in))
    pages, truth = read_pages(raw for raw, _ in made), {page_id(raw.url): n for raw, n in made}
    assert measure(pages, truth, DEFAULT).bcubed_f >= 0.95
    assert list(sections(pages))[:2] == ["news", "recipes"]


def test_a_menu_that_looks_like_breadcrumbs_hides_no_folder():
    steps = {"/": "Home", "/shop": "Shop", "/help": "Help", "/jobs": "Jobs"}
    menu = "".join(f'<li><a href="{url}">{name}</a>' for url, name in steps.items())
    folders = [f"/{top}/{n}" for top in ("cakes", "bread", "tea") for n in range(8)]
    raws = [
        RawPage(f"http://example.org{path}", html=f'<ul class="breadcrumb">{menu}</ul><p>Hello')
        for path in [*steps, *folders]
    ]
    raws += [
        RawPage(f"http://example.org/{top}/{n}", html=f'<p class="crumbs">{trail}</p><p>Hello')
        for top in ("Blog", "Press")
        for trail in [f'<a href="/">Home</a> &gt; <a href="/{top}">{top}</a> &gt; Article']
        for n in range(10)
    ]
    assert {"cakes", "bread", "tea", "blog", "press"} <= set(sections(read_pages(raws)))


def test_a_folder_in_pinyin_is_named_as_the_menu_names_it():
    names = {"tzgg": "通知公告", "xwdt": "新闻动态"}
    pages = latest_pages(
        make_document(
            f"http://example.org/{folder}/{file}",
            links=tuple(f"/{other}/" for other in names),
            anchors=tuple(names.values()),
        )
        for folder in names
        for file in ("", *(f"{n}.html" for n in range(5)))
    )
    assert set(sections(pages)) == set(names.values())


def test_a_shared_prefix_is_no_part_of_a_name():
    assert set(sections(site("shared prefix, dates")[0])) == {name.lower() for name in NAMES}


def test_a_top_level_of_few_sections_is_opened_and_one_of_many_is_not():
    def folders(tops):
        return filed(f"t{top}op/s{sub}ub/{n}" for top in tops for sub in "abc" for n in range(5))

    assert "taop/sbub" in sections(folders("abc"))
    assert len(sections(folders("abc"))) == 9
    assert len(sections(folders("abcdefgh"))) == 8


def test_one_subfolder_does_not_part_articles_from_their_lists():
    kinds = ["detail/{}"] * 3 + ["?page={}"]
    paths = [f"{top}/{kinds[n % 4].format(n)}" for top in NAMES[:3] for n in range(8)]
    assert set(sections(filed(paths))) == {name.lower() for name in NAMES[:3]}


def test_a_folder_for_each_post_does_not_hide_the_large_folders():
    paths = [f"{top}/{n}" for top in ("guide", "shop", "forum") for n in range(50)]
    posts = [f"post-{a}{b}" for a in "abcdefgh" for b in "abcde"]
    paths += [f"{post}/{view}" for post in posts for view in ("", "amp", "feed")]
    assert set(sections(filed(paths))) == {"guide", "shop", "forum", "Other pages"}


def test_pages_filed_in_a_section_itself_are_not_named_as_leftovers():
    folders = ("cakes", "cakes/wedding", "cakes/birthday", "sweets")
    pages = filed(f"{folder}/{n}" for folder in folders for n in range(20))
    assert set(sections(pages)) == {"cakes/General", "cakes/wedding", "cakes/birthday", "sweets"}


def test_a_page_with_no_breadcrumbs_takes_those_of_its_folder():
    pages = latest_pages(
        make_document(f"http://example.org/{folder}/{n}", breadcrumbs=("Home", name) if n else ())
        for folder, name in {"xw": "News", "gg": "Notices / Orders"}.items()
        for n in range(10)
    )
    assert {name: len(ids) for name, ids in sections(pages).items()} == {
        "News": 10,
        "Notices - Orders": 10,
    }


def test_ignored_paths_tell_nothing():
    assert len(sections(site("folders")[0], NEITHER)) == 1


def test_ignored_breadcrumbs_tell_nothing_by_their_text_or_their_links():
    def page(url, steps):
        trail = " &gt; ".join(f'<a href="/{step}">{step}</a>' for step in steps)
        body = f'<div class="breadcrumb">{trail}</div><p>The same words are on every page.</p>'
        return RawPage(url=f"http://example.org/{url}", html=f"<title>Acme</title>{body}")

    raws = [page(name, ("Home", name)) for name in NAMES]
    raws += [page(f"{name}{n}", ("Home", name, "Article")) for name in NAMES for n in range(12)]
    pages = read_pages(raws)
    assert len(sections(pages)) == len(NAMES)
    assert len(sections(pages, NEITHER)) == 1


@pytest.mark.parametrize("method", ClusterMethod)
def test_the_order_of_the_pages_changes_nothing(method):
    pages, options = site("lists, stray links")[0], ClusterOptions(method)
    shuffled = random.Random(1).sample(pages, len(pages))
    assert list(sections(shuffled, options).items()) == list(sections(pages, options).items())


def test_the_last_capture_of_a_page_counts_in_either_order():
    old = make_document("http://example.org/", "Old", captured="2020-01-01T00:00:00Z")
    new = make_document("http://example.org/", "New", captured="2021-01-01T00:00:00Z")
    assert [page.title for page in latest_pages([old, new]) + latest_pages([new, old])] == [
        "New"
    ] * 2


@pytest.mark.parametrize("shape", ["breadcrumbs", "lists, stray links", "words"])
def test_finer_sections_lie_inside_coarser_ones(shape):
    coarse, usual, fine = (
        sections(site(shape)[0], ClusterOptions(resolution=r)).values() for r in (0.5, 1, 2)
    )
    assert len(coarse) < len(usual) < len(fine)
    for smaller, larger in ((fine, usual), (usual, coarse)):
        assert all(any(part <= whole for whole in larger) for part in smaller)


def test_the_text_step_splits_a_cluster_that_links_mix():
    pages, truth = made_up_site(Shape(own_words=True, lists=False, shares=(1, 1, 1)), 210)
    scores = scores_against(truth, map_sites(pages, ClusterOptions(ClusterMethod.PAPER)))
    assert scores["scores_before_text"].precision < 0.5
    assert scores["scores"].precision > 0.9


def test_links_alone_find_lists():
    assert measure(*site("lists"), ClusterOptions(ClusterMethod.LINKS)).bcubed_precision > 0.3
    assert (
        measure(*site("related links"), ClusterOptions(ClusterMethod.LINKS)).bcubed_precision > 0.8
    )


def test_hosts_are_clustered_apart():
    raws = [raw for raw, _ in synthetic_site(SHAPES["folders"], 60)]
    twins = [replace(raw, url=raw.url.replace("site.", "twin.")) for raw in raws]
    names = sections(read_pages([*raws, *twins, RawPage(url="http://one.example/", text="Hi")]))
    assert {"site.example/news", "twin.example/news", "one.example"} <= set(names)


@pytest.mark.parametrize("resolution", [0.01, 1, 100])
@pytest.mark.parametrize("method", ClusterMethod)
@pytest.mark.parametrize(
    ("count", "text"), [(1, "Lonely page"), (2, "Twin page"), (40, "All alike"), (40, "")]
)
def test_pages_that_nothing_tells_apart_are_one_section(count, text, method, resolution):
    pages = latest_pages(make_document(f"http://example.org/{n}", "", text) for n in range(count))
    found = sections(pages, ClusterOptions(method, resolution))
    assert {name: len(ids) for name, ids in found.items()} == {"All pages": count}


@pytest.mark.parametrize("seed", range(40))
def test_every_page_of_any_site_is_in_one_section_with_a_name_of_its_own(seed):
    pick = random.Random(seed)
    steps = ["a", "A", "news", "7", "2020", "page", "x%2Fy", "?c=1", "?c=2", "%20", "Other pages"]
    urls = sorted(
        {
            "http://example.org/" + "/".join(pick.choices(steps, k=pick.randrange(5)))
            for _ in range(pick.choice([2, 3, 6, 20, 90]))
        }
    )
    pages = latest_pages(
        make_document(
            url,
            pick.choice([*steps, "", " - "]),
            " ".join(pick.choices(["apple", "pear", "plum", "fig"], k=pick.randrange(3))),
            links=tuple(pick.choices([*urls, "http://[", "?"], k=pick.randrange(1 + seed % 5))),
            breadcrumbs=tuple(pick.choices([*steps, "/"], k=pick.randrange(1 + seed % 3))),
        )
        for url in urls
    )
    for method in (ClusterMethod.DEFAULT, pick.choice(list(ClusterMethod))):
        ignored = frozenset(pick.sample(list(Signal), pick.randrange(3)))
        [found] = map_sites(pages, ClusterOptions(method, pick.choice([0.3, 1, 3]), ignored))
        ids = sorted(page.id for section in found.sections for page in section.pages)
        assert ids == sorted(page.id for page in pages)
        names = [section.name for section in found.sections]
        assert len(set(names)) == len(names)
        assert all(step.strip() == step != "" for name in names for step in name.split("/"))


@needs_shared
@pytest.mark.parametrize("name", ["cake-shop", "university-school"])
def test_real_sites(name):
    pages, truth = real_site(name)
    assert measure(pages, truth, DEFAULT).bcubed_f >= 0.95
    assert measure(pages, truth, NEITHER).bcubed_f >= 0.8
