import pytest

from genrefacet.indexer.classify.training.label_sheet import LabelSheet
from genrefacet.indexer.core.errors import InputError


@pytest.mark.parametrize(
    ("labels", "facet", "message"),
    [
        ("url,kinds\nurn:a,x\n", "kind", "no column 'kind'. Did you mean 'kinds'"),
        ("url,kind,tone\nurn:a,,calm\n", "kind", "is empty"),
        (f"url,kind\nurn:a,x\nurn:b,{'y' * 201}\n", "kind", "row 3: .* 1 to 200 characters"),
        ("url,kind\nurn:a,x\nurn:b,fa\u200bir\n", "kind", "row 3: .* invisible character U.200B"),
        ("url,genre\nurn:a,news\nurn:b,newz\n", "genre", " 3: Unknown genre 'newz'"),
    ],
)
def test_a_column_is_checked_before_any_page_is_read(tmp_path, labels, facet, message):
    (tmp_path / "labels.csv").write_text(labels)
    with pytest.raises(InputError, match=message):
        LabelSheet.read(tmp_path / "labels.csv").only([facet])


def test_labels_that_differ_in_case_alone_are_one(tmp_path):
    (tmp_path / "labels.csv").write_text(
        "url,kind\nurn:1,Event\nurn:2,event\nurn:3,ｅｖｅｎｔ\nurn:4,event\n", encoding="utf-8"
    )
    assert LabelSheet.read(tmp_path / "labels.csv").only(["kind"]).counts("kind") == {"event": 4}


def test_two_levels_get_the_spelling_that_a_filter_finds(tmp_path):
    given = ["Event / talk", "event/talk", "event/Fair", "event/", "big\u3000 fair"]
    rows = "".join(f"urn:{number},{label}\n" for number, label in enumerate(given))
    (tmp_path / "labels.csv").write_text(f"url,kind\n{rows}", encoding="utf-8")
    counts = LabelSheet.read(tmp_path / "labels.csv").only(["kind"]).counts("kind")
    assert counts == {"event/talk": 2, "event/Fair": 1, "event": 1, "big fair": 1}
