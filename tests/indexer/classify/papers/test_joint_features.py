import pytest

from genrefacet.indexer.classify.papers.joint_features import joint_counter, parse_rules
from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.text.analyzer import Analyzer


@pytest.mark.parametrize(
    ("rule", "html", "count"),
    [
        ("div[class=place] => 项目", "<div class=place>首页 > 创业项目</div><div>项目</div>", 1),
        ("div[class=place] => 项目", "<div class=place>創業項目</div>", 1),
        ("#ask => 申请", "<div id=ask><a>填写申请</a></div>", 1),
        ("a => news | 新闻", "<a>NEWS</a> <a>新闻</a> <a>newsletter</a>", 2),
        ("a, .on => news", "<a class=on>news</a>", 1),
        ("button => add to cart", "<button>Add\n to <b>cart</b></button>", 1),
        ("div > span => $", "<div><span>US$5</span></div><p><span>$6</span>", 1),
        ("[lang|=zh] => 新闻", "<p lang=zh-CN>新闻", 1),
        ("span => news", "<span>" * 500 + "news", 1),
        ("div => news", "<p>news</p><div><script>news</script></div>", 0),
    ],
    ids=range(10),
)
def test_a_rule_counts_the_outermost_elements_that_hold_its_word(rule, html, count):
    page = parse_page(RawPage("https://example.org/", html), Analyzer())
    assert joint_counter(parse_rules(rule, "own.rules"))(page)[rule] == count


def test_a_changed_page_is_counted_again():
    count = joint_counter(("b => news",))
    htmls = ["<b>news</b>", "<b>news</b> and <b>news</b>"]
    pages = [parse_page(RawPage("https://example.org/", html), Analyzer()) for html in htmls]
    assert [count(page).total() for page in pages] == [1, 2]


def test_comments_blank_lines_and_repeats_are_passed_over():
    text = "# a comment\n#\n\n#ask\t=>  申请\r\n#ask => 申请"
    assert parse_rules(text, "own.rules") == ("#ask => 申请",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a => x\ndiv 项目", "own.rules, line 2: a rule needs a selector"),
        ("a => |", "line 1: a rule needs"),
        ("div[ => x", r"'div\[' is not a CSS selector"),
        ("p,, b => x", "is not a CSS selector"),
        ("# nothing", "holds no rule"),
    ],
)
def test_a_bad_rule_is_named_by_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_rules(text, "own.rules")
