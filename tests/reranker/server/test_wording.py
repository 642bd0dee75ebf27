import re

import pytest

from genrefacet.reranker.server.wording import Wording, preferred_language


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("", "en"),
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh"),
        ("en-GB,zh-TW", "en"),
        ("fr, en;q=0.2, ZH-Hant;q=0.5", "zh"),
        ("zh;q=0", "en"),
        ("zh;q=x,;;", "en"),
    ],
)
def test_the_preferred_language(header, language):
    assert preferred_language(header) == language


def test_both_languages_fill_in_the_same_values():
    chinese = Wording("zh").phrases
    for key, phrase in Wording("en").phrases.items():
        assert set(re.findall(r"\{\w+", phrase)) == set(re.findall(r"\{\w+", chinese[key])), key
    assert [Wording("en")("results", n=n) for n in (1, 1200)] == ["1 result", "1,200 results"]
