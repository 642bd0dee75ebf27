import pytest

from genrefacet.indexer.classify.label_sheet import LabelSheet
from genrefacet.indexer.core.errors import InputError


@pytest.mark.parametrize(
    ("labels", "facet", "message"),
    [
        ("url,kinds\nurn:a,x\n", "kind", "no column 'kind'. Did you mean 'kinds'"),
        ("url,kind,tone\nurn:a,,calm\n", "kind", "is empty"),
        ("url,genre\nurn:a,news\nurn:b,newz\n", "genre", " 3: Unknown genre 'newz'"),
    ],
)
def test_a_column_is_checked_before_any_page_is_read(tmp_path, labels, facet, message):
    (tmp_path / "labels.csv").write_text(labels)
    with pytest.raises(InputError, match=message):
        LabelSheet.read(tmp_path / "labels.csv").only([facet])


def test_labels_that_differ_in_case_alone_are_one(tmp_path):
    (tmp_path / "labels.csv").write_text("url,kind\nurn:1,Event\nurn:2,event\nurn:3,event\n")
    assert LabelSheet.read(tmp_path / "labels.csv").only(["kind"]).counts("kind") == {"event": 3}
