"""What users search for, on each real store."""

from dataclasses import replace

import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.labels import Prediction, winning_labels
from genrefacet.reranker.pipeline import search
from genrefacet.reranker.query.options import build_options
from support.documents import ANALYZER, filled_store, make_document

SIGNATURE = 0xF234_5678_9ABC_DEF0


def page(name, title, text, **fields):
    return make_document(f"http://{name}.example/", title, text, **fields)


DOCUMENTS = [
    page("kitten", "宠物", "一只小猫咪在睡觉"),
    page("sauce", "酱油", "珠江桥牌生抽"),
    page("nation", "国名", "中华人民共和国成立了"),
    page("traditional", "課程", "機器學習入門"),
    page("simplified", "课程", "深度学习很热门"),
    page("phone", "Review", "The iPhone15 is running ＡＢＣ"),
    page("bridge", "南京市长江大桥", "南京市长江大桥通车了，南京市长江大桥很长"),
    page("mayor", "会议", "今天上午召开了全市工作会议，会上市长讲话，各部门负责人参加了会议"),
    page("hyphens", "Shots", "A vac\xadci\xadnation drive in C++"),
    page("school", "新闻学院", "新闻学院成立于去年", genre="homepage", menus="招生"),
    page("editor", "Photo editing", "Tools for photo editing", genre="product"),
    page("flu-news", "禽流感疫情", "禽流感再次出现", published="2024-03-01"),
    page("flu-old", "旧闻", "那年也有禽流感", published="2013-04-01", facets={"kind": "old/news"}),
    page("flu-images", "湿地", "候鸟与禽流感监测的现场", genre="images", topic="health"),
    page("flu-error", "禽流感", "禽流感", genre="error", features={"text_link_ratio": 0.5}),
    page(
        "flu-faq",
        "Bird flu",
        "Is it safe to eat eggs? Cooked eggs carry no bird flu.",
        genre="faq",
        questions=(("Who pays?", "The county."), ("Are eggs safe?", "Cooked eggs are.")),
        extra={"desk": 7},
    ),
    page("birds", "Birds", "A bird builds a nest and lays eggs.", genre="knowledge"),
    *(page(f"copy{n}", "Wire", "Syndicated story", signature=SIGNATURE ^ n) for n in range(3)),
]


@pytest.fixture(scope="module")
def find(module_location):
    with filled_store(module_location, DOCUMENTS) as store:
        yield lambda query, **given: search(
            store, ANALYZER, query, build_options({"view": "flat"} | given)
        )


def names(found):
    return [hit.host.removesuffix(".example") for hit in found.hits]


@pytest.mark.parametrize(
    ("query", "name", "marked"),
    [
        ("猫", "kitten", "猫"),
        ("珠江桥", "sauce", "珠江桥"),
        ("人民共和国", "nation", "人民共和国"),
        ("机器学习", "traditional", "機器學習"),
        ("深度學習", "simplified", "深度学习"),
        ("iphone 15", "phone", "iPhone15"),
        ("abc", "phone", "ＡＢＣ"),
        ("run", "phone", "running"),
        ("vaccination", "hyphens", "vac\xadci\xadnation"),
        ("C++", "hyphens", "C++"),
        ("“咪在睡”", "kitten", "咪在睡"),
        ("新闻学院", "school", "新闻学院"),
        ("photo editing", "editor", "photo"),
        ("photo", "editor", "photo"),
    ],
)
def test_a_word_is_found_and_marked_however_it_was_written(find, query, name, marked):
    results = find(query)
    assert names(results) == [name]
    start, end = results.hits[0].highlights["snippet"][0]
    assert results.hits[0].snippet[start:end] == marked


def test_a_whole_word_beats_characters_that_only_stand_together(find):
    assert names(find("市长")) == ["mayor", "bridge"]


def test_keywords_are_all_required_until_no_page_has_them_all(find):
    assert (names(find("bird flu")), find("bird flu").relaxed) == (["flu-faq"], False)
    fewer = find("bird flu zebra")
    assert (names(fewer), fewer.total, fewer.relaxed) == (["flu-faq"], 1, True)


def test_a_filter_never_relaxes_a_query(find):
    assert find("bird flu", genre="knowledge").total == 0


def test_a_question_finds_its_page_though_words_are_absent(find):
    assert names(find("where does a bird usually build its nest?"))[0] == "birds"


def test_menus_match_only_when_asked(find):
    assert find("招生").total == 0
    [hit] = find("招生", everywhere=True).hits
    assert "招生" in hit.snippet


@pytest.mark.parametrize("query", ["x:y", '"', "?!", "(*", "\\", "\ud800", "zebra NOT", "site:"])
def test_odd_queries_match_nothing_without_an_error(find, query):
    results = find(query, view="groups").to_json()
    assert (results["total"], results["groups"], results["facets"]["genre"]) == (0, [], {})


def test_an_empty_query_lists_what_the_filters_match(find):
    assert find("").total == len(DOCUMENTS)
    assert names(find("", since="2000")) == ["flu-news", "flu-old"]


@pytest.mark.parametrize(
    ("query", "given", "wanted"),
    [
        ("禽流感 -疫情 -genre:error -site:flu-old.example", {}, ["flu-images"]),
        ("禽流感 topic:health", {}, ["flu-images"]),
        ("禽流感", {"until": "2020"}, ["flu-old"]),
        ("禽流感", {"filter": "kind=old"}, ["flu-old"]),
        ("禽流感", {"filter": "text_link_ratio>=0.5"}, ["flu-error"]),
        ("禽流感", {"filter": "text_link_ratio>0.5"}, []),
        ("禽流感", {"lang": "en"}, []),
        ("禽流感", {"sort": "date", "genre": "news"}, ["flu-news", "flu-old"]),
    ],
)
def test_filters(find, query, given, wanted):
    assert names(find(query, **given)) == wanted


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"group_by": "kinds"}, "no facet 'kinds'. Did you mean 'kind'"),
        ({"filter": "sort=a"}, "no facet 'sort'"),
        ({"filter": "text_ratio>1"}, "feature 'text_ratio'"),
    ],
)
def test_a_misspelt_facet_or_feature_is_refused(find, given, message):
    with pytest.raises(InputError, match=message):
        find("禽流感", **given)


def test_a_cue_puts_its_genre_first_and_errors_stay_last(find):
    groups = find("禽流感图片", view="groups").groups
    assert [(g.value, g.count) for g in groups] == [("images", 1), ("news", 2), ("error", 1)]
    blend = find("禽流感图片", view="blend", explain=True)
    assert (blend.intent, blend.total) == ("images", 4)
    assert names(blend) == ["flu-images", "flu-news", "flu-old", "flu-error"]
    assert "'图片' asks for images" in blend.hits[0].explanation[1]
    assert "error page" in blend.hits[-1].explanation[-1]


def test_groups_by_a_facet_that_some_pages_lack(find):
    groups = find("禽流感", view="groups", group_by="kind").to_json()["groups"]
    assert [(group["kind"], group["count"]) for group in groups] == [("old/news", 1), (None, 3)]


def test_one_text_takes_one_slot_and_every_copy_is_counted(find):
    results = find("syndicated")
    assert (results.total, [hit.duplicates for hit in results.hits]) == (3, [2])
    assert len(find("syndicated", collapse=False).hits) == 3


def test_a_hit_has_its_matching_question_and_its_own_fields(find):
    hit = find("eggs faq", view="blend").hits[0].to_json()
    assert hit["question"] == {"question": "Are eggs safe?", "answer": "Cooked eggs are."}
    assert hit["highlights"]["question"] == [[4, 8]]
    assert (hit["genre"], hit["desk"]) == ("faq", 7)


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ('"小猫咪" OR "珠江桥"', {"kitten", "sauce"}),
        ('"bird flu" OR 机器学习', {"flu-faq", "traditional"}),
        ("eggs nest OR iphone", {"birds"}),
        ("猫 OR 酱油 图片", {"kitten", "sauce"}),
        ("禽流感site:flu-old.example", {"flu-old"}),
        ("eggs site: birds.example", {"birds"}),
        ("eggs -site: birds.example", {"flu-faq"}),
    ],
)
def test_or_joins_its_neighbours_and_site_may_be_typed_loosely(find, query, wanted):
    found = find(query)
    assert set(names(found)) == wanted and not found.relaxed


def test_a_page_whose_second_choice_is_the_wanted_genre_rises(location):
    def said(name, text, *prediction, corrected=None):
        document = page(name, "Notes", text)
        predictions = {"genre": Prediction(*prediction)}
        labels = winning_labels(predictions, corrected=corrected)
        return replace(
            document, card=replace(document.card, predictions=predictions, labels=labels)
        )

    documents = [
        said("report", "tea tea tea", "news", 0.95, "blog", 0.02),
        said("thread", "tea and more", "discussion", 0.5, "blog", 0.3),
        said("maybe", "tea and much more", "blog", 0.5, "discussion", 0.4),
        said(
            "settled",
            "tea and some more",
            "blog",
            0.5,
            "discussion",
            0.4,
            corrected={"genre": "faq"},
        ),
    ]
    with filled_store(location, documents) as store:
        options = build_options({"view": "blend", "explain": True})
        found = search(store, ANALYZER, "tea forum", options)
    assert names(found) == ["thread", "maybe", "report", "settled"]
    assert "second choice, 40% likely" in found.hits[1].explanation[1]
