import pytest

from support.pages import ENGLISH, parse


def test_pictures_are_absolute_and_not_decorations():
    page = parse(
        f"""<base href=/album/><p>{ENGLISH}</p><img src=logo.png><img src=dot.png width=16>
        <img src=wait.gif data-src=pier.jpg><img src="javascript:go()"><a href=next>Next</a>"""
    )
    assert page.images == ("http://example.org/album/pier.jpg",)
    assert (page.base_url, page.links) == ("http://example.org/album/", ("next",))


def test_questions_come_with_their_answers():
    page = parse(
        "<h2>Is it open?</h2><p>From May.</p><h2>Unanswered?</h2><p>问：票价多少<p>答：十元。"
    )
    assert page.questions == (("Is it open?", "From May."), ("问：票价多少", "答：十元。"))


@pytest.mark.parametrize(
    "trail",
    [
        "<ol class=breadcrumb><li><a href=/>首页</a><li><a href=/n>新闻</a><li>港口</ol>",
        "<div>您当前的位置：<a href=/>首页</a> &gt;&gt; <a href=/n>新闻</a> &gt;&gt; 港口</div>",
        "<div class=crumbs><a href=/>首页</a><a href=/n>新闻</a><a href=/p>港口</a></div>",
    ],
)
def test_breadcrumbs(trail):
    assert parse(f"{trail}<p>{ENGLISH}").breadcrumbs == ("首页", "新闻", "港口")
