import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genrefacet.indexer.core.urls import page_id
from genrefacet.reranker.pipeline import search
from genrefacet.reranker.query.options import build_options
from support.documents import ANALYZER, filled_store, make_document

PAGES = {
    "ambassadors": ("Our ambassadors", "They speak for the foundation abroad."),
    "education": ("Education programme", "Global warming is taught in schools."),
    "mission": ("Vision & Mission", "What we are for."),
    "deadline": ("Deadlines", "Do not miss the date. Bring your vision test and missing papers."),
    "gauge": ("Rain gauge", "It measures rain in Luxembourg."),
    "form": ("Entry form", "The kangaroo wrote teh answer."),
    "farm": ("Farm visits", "The farm has a goat."),
    "computers": ("Computers", "Repairs on Monday."),
    "company": ("The company", "Founded long ago."),
    "moscow": ("Новости", "Университет открыт."),
    "purifier": ("空气净化器评测", "这台机器很安静。"),
    "quiet": ("图书馆须知", "空气清新，请保持安静，文化用品和电器不得带入。"),
    "lamp": ("护眼灯", "适合学生使用。"),
    "notices": ("通知公告", "学校的最新消息。"),
    "bank": ("重庆银行招聘", "欢迎报名。"),
    "village": ("扶贫纪实", "记者走进悬崖村，参观漆线雕。"),
    "finance": ("财务管理处", "负责学校的预算。"),
    "rights": ("权利", "公民的权利。"),
    "power": ("权力", "权力的监督。"),
    "monitor": ("显示器屏幕", "尺寸很大。"),
    "nanjing": ("南京历史沿革", "六朝古都。"),
    "theatre": ("閩南大戲院", "節目單。"),
}


def url(name):
    return f"http://site.example/{name}"


@pytest.fixture(scope="module")
def find(module_location):
    documents = [make_document(url(name), *page) for name, page in PAGES.items()]
    documents.append(make_document(url("hidden"), "Confidential 内部资料", noindex=True))
    documents.append(make_document(url("gone"), "Withdrawn 撤销决定"))
    with filled_store(module_location, documents) as store:
        with store.writer() as writer:
            writer.delete([page_id(url("gone"))])
            writer.commit()
        yield lambda text, **options: search(
            store, ANALYZER, text, build_options({"view": "flat", **options})
        )


def names(results):
    return [hit.url.rpartition("/")[2] for hit in results.hits]


@pytest.mark.parametrize(
    ("typed", "corrected", "first"),
    [
        ("ambasadors", "ambassadors", "ambassadors"),
        ("ambasadros", "ambassadors", "ambassadors"),
        ("Educaiton", "Education", "education"),  # its stem is four edits from educ
        ("global warmng", "global warming", "education"),
        ("globl warmng", "global warming", "education"),
        ("rain guage site:site.example -goat", "rain gauge site:site.example -goat", "gauge"),
        ("how is global warmng taught?", "how is global warming taught?", "education"),
        ("form visitts", "farm visits", "farm"),
        ("通之公告", "通知公告", "notices"),  # the wrong character is a stop word
        ("form visits", "farm visits", "farm"),
        ("универстет", "университет", "moscow"),
        ("foundedlongago", "founded long ago", "company"),
        ("luxemb", "luxembourg", "gauge"),
        ("educati", "education", "education"),
        ("rain ga", "rain gauge", "gauge"),
        ("vision and miss", "vision and mission", "mission"),
        ("空气静化器", "空气净化器", "purifier"),  # whose characters another page has, far apart
        ("互眼灯", "护眼灯", "lamp"),
        ("悬涯村", "悬崖村", "village"),
        ("财物管理处", "财务管理处", "finance"),
        ("通资公告", "通知公告", "notices"),
        ("蓝京历史延革", "南京历史沿革", "nanjing"),
        ("重庆银航", "重庆银行", "bank"),
        ("閩南大細院", "閩南大戲院", "theatre"),
        ("tongzhi gonggao", "通知公告", "notices"),
        ("tong zhi gong gao", "通知公告", "notices"),
        ("TongZhiGongGao", "通知公告", "notices"),
        ("tongzigonggao", "通知公告", "notices"),
        ("tongzhigongg", "通知公告", "notices"),
        ("tzgg", "通知公告", "notices"),
        ("通知gg", "通知公告", "notices"),
        ("tongzhi公告", "通知公告", "notices"),
        ("chongqing yinhang", "重庆银行", "bank"),
        ("cqyh", "重庆银行", "bank"),
        ("yinhang chongqing", "银行 重庆", "bank"),
        ("qixiandiao", "漆线雕", "village"),
    ],
)
def test_a_query_finds_what_it_meant_and_says_so(find, typed, corrected, first):
    results = find(typed)
    assert (results.query, results.corrected, results.relaxed) == (typed, corrected, False)
    assert names(results)[0] == first
    assert any(results.hits[0].highlights.values())


@pytest.mark.parametrize(
    "typed",
    [
        *("teh", "form", "rain gauge", "权利", "权力", "空气净化器", "显示器评测", "学校预算"),
        *('"ambasadors"', "rain -guage", "xqzzyk", "qwrtpsdf", "鑫淼焱垚", "coat", "zzzz"),
        *("confidental", "confid", "neibuziliao", "内部姿料", "withdrwan", "cxjd", "撤消决定"),
    ],
)
def test_exact_words_and_nonsense_stay_and_no_unlisted_page_gives_a_spelling(find, typed):
    results = find(typed)
    assert results.corrected is None
    assert results == find(typed, correct="false")


def test_a_query_can_be_searched_as_typed(find):
    assert find("ambasadors", correct="false").total == 0


def test_half_a_word_finds_each_way_to_finish_it(find):
    assert set(names(find("comp"))) == {"computers", "company"}


def test_a_filter_does_not_change_what_is_searched_for(find):
    assert find("form", genre="faq").corrected is None
    assert find("ambasadors", genre="faq").corrected == "ambassadors"


@pytest.mark.parametrize(
    ("typed", "corrected", "missing"),
    [
        ("Zebras rain gauge", None, ["Zebras"]),
        ("ambasadors abroad Zebras", "ambassadors abroad Zebras", ["Zebras"]),
        ("rain gauge goat", None, ["goat"]),
        ("护眼灯 獎學金", None, ["獎學金"]),
    ],
)
def test_a_relaxed_search_names_the_missing_words(find, typed, corrected, missing):
    results = find(typed).to_json()
    assert (results["corrected"], results["missing"]) == (corrected, missing)
    assert results["relaxed"] == bool(missing)


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from([*"通知公告净〇𠀀の'’ü|(.*\"-3 İß", "zhi", "gg", "guage"]), max_size=8)
)
def test_no_query_is_an_error(find, parts):
    results = find("".join(parts))
    assert results.corrected is None or results.total
