"""Finding the page that was meant in a whole site, indexed as a user's is, on each real store."""

import json

import pytest

from genrefacet.api import Index, rerank
from support.relabelling import Admin

SITE = "http://college.example"
MENU = {"/": "Home", "/admissions/": "Admissions", "/events/": "Events", "/p7.html": "Visit us"}
SUBJECTS = ("chemistry", "drama", "forestry", "geology", "history", "law", "music", "nursing")
HEADLINE = "Rowing team wins the harbour regatta"
FEES = {
    "en": "Tuition is paid before each term begins, and Erasmus students are exempt from all fees.",
    "de": "Die Gebühren werden vor jedem Semester bezahlt, und Studierende mit Erasmus sind frei.",
    "fr": "Les frais sont payés avant chaque semestre, et les étudiants Erasmus en sont dispensés.",
}


def links(texts):
    return "".join(f'<li><a href="{path}">{text}</a></li>' for path, text in texts.items())


def page(path, title, body, head="", lang="en"):
    html = (
        f'<html lang="{lang}"><head><title>{title} | Larch College</title>{head}</head><body>'
        f"<nav><ul>{links(MENU)}</ul></nav><main>{body}</main></body></html>"
    )
    return {"url": SITE + path, "html": html}


def crawl():
    notices = {f"/admissions/{name}.html": f"Admissions to {name} open" for name in SUBJECTS}
    yield page("/", "Welcome", "<p>We teach eight subjects beside the harbour.</p>")
    yield page("/admissions/", "Admissions", f"<ul>{links(dict(list(notices.items())[:5]))}</ul>")
    yield page("/admissions/list_2.html", "Admissions", f"<ul>{links(notices)}</ul>")
    for (path, title), name in zip(notices.items(), SUBJECTS, strict=True):
        text = f"Admissions to {name} are open. The admissions office for {name} is on the campus. "
        yield page(path, title, f"<p>{text * 2}Ask a tutor of {name} about admissions.</p>")
    repeats = {f"/events/regatta.html#{part}": HEADLINE for part in ("top", "text", "photos")}
    yield page("/events/", "Events", f"<ul>{links(repeats)}</ul><p>{HEADLINE}, we hear.</p>")
    story = "Eight students pulled ahead in the last bend and held their lead to the line. " * 6
    yield page("/events/regatta.html", HEADLINE, f"<p>{story}</p>")
    yield page("/p7.html", "Directions", "<p>Take the number four tram to its last stop.</p>")
    thanks = "We thank all who came to the campus, the finest campus of any campus in the land."
    yield page("/thanks.html", "Campus award", f"<p>{thanks}</p>")
    hiring = "The library needs two porters. " * 9 + "These vacancies are on the campus."
    yield page("/porters.html", "Porters wanted", f"<p>{hiring}</p>")
    others = "".join(f'<link rel="alternate" hreflang="{at}" href="/{at}/fees">' for at in FEES)
    for lang, text in FEES.items():
        yield page(f"/{lang}/fees", f"Erasmus ({lang})", f"<p>{text}</p>", others, lang)


@pytest.fixture(scope="module")
def index(module_location, tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "pages.jsonl"
    path.write_text("\n".join(map(json.dumps, crawl())))
    Admin(module_location).json("index", path, "--workers", 1)
    with Index(module_location.index) as opened:
        yield opened


def paths(hits):
    return [hit["url"].removeprefix(SITE) for hit in hits]


@pytest.mark.parametrize(
    ("query", "first", "later"),
    [
        ("admissions", "/admissions/", "/admissions/list_2.html"),
        ("admissions", "/admissions/", "/admissions/law.html"),
        ("admissions law", "/admissions/law.html", "/admissions/list_2.html"),
        (HEADLINE, "/events/regatta.html", "/events/"),
    ],
)
def test_the_page_of_that_name_leads_in_every_view(index, query, first, later):
    flat = paths(index.search(query, view="flat", size=20, collapse=False)["hits"])
    assert flat[0] == first
    assert later in flat
    assert paths(index.search(query, view="blend")["hits"])[0] == first
    assert paths(index.search(query)["top"])[0] == first


def test_a_page_is_found_by_the_links_to_it_and_says_so(index):
    [hit] = index.search("visit us", view="flat", explain=True)["hits"]
    assert paths([hit]) == ["/p7.html"]
    assert "a link to it is just what was asked for" in hit["explanation"][0]


def test_a_broad_query_opens_with_its_groups(index):
    results = index.search("tutor")
    assert (results["top"], results["total"]) == ([], len(SUBJECTS))


@pytest.mark.parametrize("options", [{"page": 2}, {"sort": "date"}, {"intent": "faq"}])
def test_nothing_stands_above_a_later_page_or_an_order_that_was_chosen(index, options):
    assert index.search("admissions", **options)["top"] == []


def test_the_groups_still_hold_the_top_hits(index):
    results = index.search("admissions")
    grouped = paths(hit for group in results["groups"] for hit in group["hits"])
    assert "/admissions/" in grouped


@pytest.mark.parametrize("view", ["flat", "blend", "groups"])
def test_a_page_that_holds_the_cue_too_comes_first(index, view):
    assert paths(index.search("campus", view="flat")["hits"])[0] == "/thanks.html"
    results = index.search("campus vacancies", view=view)
    assert results["cue"] == "vacancies"
    assert paths(results.get("hits") or results["top"])[0] == "/porters.html"
    assert results["total"] == index.search("campus")["total"]


def test_the_cue_is_marked_where_a_page_holds_it(index):
    [hit] = index.search("campus vacancies")["top"]
    assert [hit["snippet"][slice(*at)] for at in hit["highlights"]["snippet"]] == [
        "vacancies",
        "campus",
    ]


def test_the_missing_words_are_those_of_the_hit_that_is_shown_first(index):
    for semantic, first in ((False, ("/events/", ["tram"])), (True, ("/p7.html", ["events"]))):
        results = index.search("events tram", view="flat", semantic=semantic)
        assert (paths(results["hits"])[0], results["missing"]) == first


@pytest.mark.parametrize(("wanted", "shown"), [("de", "de"), ("fr-CA,en", "fr"), ("ja,en", "en")])
def test_translations_share_a_hit_in_the_wanted_language(index, wanted, shown):
    [hit] = index.search("erasmus", view="flat", prefer_lang=wanted)["hits"]
    assert (paths([hit]), hit["duplicates"]) == ([f"/{shown}/fees"], 2)


def test_translations_come_apart_without_collapsing_or_by_a_language_filter(index):
    assert len(index.search("erasmus", view="flat", collapse=False)["hits"]) == len(FEES)
    filtered = index.search("erasmus", view="flat", lang="fr", prefer_lang="de")
    assert paths(filtered["hits"]) == ["/fr/fees"]


def test_another_engines_hits_get_a_top_by_their_titles():
    titles = ("Admissions", "Admissions to law", "Open day", "Term dates", "Sports")
    hits = [
        {"url": f"{SITE}/{n}", "title": title, "genre": ("news", "faq")[n % 2], "score": 9 - n}
        for n, title in enumerate(titles)
    ]
    assert paths(rerank("admissions", hits, view="groups")["top"]) == ["/0", "/1", "/2"]
    assert rerank("college", hits, view="groups")["top"] == []
