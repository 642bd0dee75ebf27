from genrefacet.indexer.page.features.signature import signature
from support.pages import CHINESE, ENGLISH

REPORT = f"{CHINESE}\n{ENGLISH}\n{CHINESE[::-1]}\n{ENGLISH[::-1]}"


def distance(one, other):
    return (signature("", one, "") ^ signature("", other, "")).bit_count()


def test_a_reprint_with_its_own_byline_is_the_same():
    assert distance(f"08:30 日报\n{REPORT}", f"11:05 资讯网\n{REPORT}\n编辑部") == 0


def test_a_small_edit_is_near_and_another_text_is_far():
    assert distance(REPORT, REPORT.replace("Monday", "Friday")) <= 7
    assert distance(REPORT, REPORT[::-1].replace("e", "a").replace("，", "")[:250]) > 12


def test_short_pages_match_only_when_the_same():
    assert signature("A", "Closed.", "") == signature("A", "Closed.", "") != 0
    assert (signature("A", "Closed.", "") ^ signature("B", "Closed.", "")).bit_count() > 12
    assert signature("A", "", "") == 0
