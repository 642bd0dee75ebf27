from statistics import fmean

import pytest

from support.documents import ANALYZER
from support.pages import CHINESE, ENGLISH, parse
from support.paths import ROOT, needs_shared

MENU = ["首页", "学院概况", "师资队伍", "招生信息", "科学研究", "联系我们"]
SMALL_PRINT = "版权所有 © 2009 海洋学院 地址：滨海路1号"


def own_text(page):
    return f"{page.main_text}\n{page.side_text}"


def bare_table(content):
    menu = "".join(f"<td><a href='/{at}'>{name}</a></td>" for at, name in enumerate(MENU))
    return (
        f"<title>海洋学院</title><table><tr>{menu}</table><table><tr><td>{content}</table>"
        f"<table><tr><td>{SMALL_PRINT}</table>"
    )


@pytest.mark.parametrize(
    "frame",
    [
        "<nav><a href=/a>Admissions</a></nav>{}<footer>Imprint</footer>",
        "<div class=topnav><a href=/a>Admissions</a></div>{}<div id=footer>Imprint</div>",
    ],
)
@pytest.mark.parametrize("content", [ENGLISH, "Closed today."])
def test_named_menus_are_set_apart(frame, content):
    page = parse(frame.format(f"<p>{content}</p>"))
    assert (page.main_text, page.words["menus"]) == (content, "admiss imprint")


def test_menus_are_found_in_bare_tables():
    page = parse(bare_table(f"{CHINESE}<br>" * 3))
    assert own_text(page).split() == [CHINESE] * 3


def test_a_listing_keeps_its_headlines():
    headlines = [f"关于举办第{n}届海洋科学研讨会的通知" for n in range(1, 13)]
    rows = (f"<tr><td><a href=/n>{headline}</a><td>2009-03-01" for headline in headlines)
    own = own_text(parse(bare_table(f"<table>{''.join(rows)}</table>")))
    assert all(headline in own for headline in headlines)
    assert "招生" not in own


@pytest.mark.parametrize("count", [5, 60])
def test_a_directory_keeps_its_links(count):
    names = [f"Library {n}" for n in range(count)]
    items = "".join(f"<li><a href=http://l{n}.example/>{name}</a>" for n, name in enumerate(names))
    own = own_text(parse(f"<title>Libraries</title><h1>Libraries</h1><ul>{items}</ul>"))
    assert set(names) <= set(own.split("\n"))


def test_a_wrapper_named_after_its_sidebar_is_still_content():
    page = parse(f"<div class='has-sidebar nav-open'><p>{ENGLISH}<p>{ENGLISH}</div>")
    assert page.main_text == page.text


@needs_shared
def test_main_text_keeps_its_documented_quality(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks.main_text import split_scores, true_main_texts

    f1, kept = map(fmean, zip(*split_scores("dev", true_main_texts(), ANALYZER), strict=True))
    assert f1 >= 0.85
    assert kept >= 0.96
