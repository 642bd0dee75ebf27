import json
import math

import pytest

from support.pages import CHINESE, ENGLISH, parse
from support.paths import ROOT


@pytest.mark.parametrize(
    ("url", "depth"),
    [("http://www.dlut.edu.cn", 0), ("http://gs.dlut.edu.cn/queryinfo/login.aspx?a=/b/c", 1)],
)
def test_url_depth_as_in_the_papers_examples(url, depth):
    features = parse("x", url).features
    assert (features["url_depth"], features["url_form_words"]) == (depth, depth)
    assert (features["domain_edu"], features["domain_com"]) == (1, 0)


def test_link_ratios_follow_the_equations():
    features = parse("<p><a href=x>abcd</a></p><p>efghijklmnop</p>".ljust(512)).features
    assert (features["text_link_ratio"], features["links_per_kb"]) == (4 / 16, 2)


def test_text_features():
    features = parse("<p>新华网上海11月27日电 为何？<p>一、甲<p>2) b?<p>3.14").features
    names = "datelines question_marks numbered_paragraphs han_characters paragraphs"
    assert [features[name] for name in names.split()] == [1, 2, 2, 12, 4]


def test_repeated_posts_are_measured():
    post = f"<div class=post><p>2021-03-14 08:00</p><p>{ENGLISH}</p></div>"
    signals = parse(post * 5).signals
    assert signals["repeats"] == signals["times"] == round(math.log1p(5), 3)
    assert signals["repeat_share"] == 1


def test_a_form_around_the_body_adds_no_fields():
    page = parse(f"<form><input type=hidden name=state><p>{CHINESE}</p></form>")
    assert page.signals["own_fields"] == 0


def test_every_feature_is_documented_and_mapped():
    names = parse("x").features.keys()
    mapping = json.loads((ROOT / "mappings" / "index.json").read_bytes())["mappings"]
    assert names == mapping["properties"]["features"]["properties"].keys()
    manual = (ROOT / "docs" / "pages.md").read_text(encoding="utf-8")
    assert [name for name in names if f"`{name}`" not in manual] == []
