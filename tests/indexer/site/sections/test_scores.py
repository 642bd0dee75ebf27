import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.site.sections.scores import read_truth, score


def test_scores_match_a_worked_example():
    scores = score("111122", "aaabbb")
    assert scores.precision == pytest.approx((3 / 4 + 1) / 2)
    assert scores.recall == pytest.approx((1 + 2 / 3) / 2)
    assert scores.bcubed_precision == pytest.approx((3 * 3 / 4 + 1 / 4 + 2) / 6)
    assert scores.bcubed_recall == pytest.approx((3 + 1 / 3 + 2 * 2 / 3) / 6)
    assert scores.bcubed_f == pytest.approx(2 * 0.75 * (7 / 9) / (0.75 + 7 / 9))


def test_the_only_column_holds_the_sections_whatever_its_name(tmp_path):
    (tmp_path / "t.csv").write_text("url,part\nhttp://example.org/a,News\nhttp://example.org/b,\n")
    assert read_truth(tmp_path / "t.csv") == {page_id("http://example.org/a"): "News"}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("url,kind,part\nhttp://example.org/,a,b\n", "no 'section' column"),
        ("url,section\n", "puts no page in a section"),
        ("url,section\nhttp://example.org/,a\nhttp://example.org/,b\n", "row 3"),
    ],
)
def test_a_bad_file_of_sections_is_refused(tmp_path, content, complaint):
    (tmp_path / "t.csv").write_text(content)
    with pytest.raises(InputError, match=complaint):
        read_truth(tmp_path / "t.csv")
