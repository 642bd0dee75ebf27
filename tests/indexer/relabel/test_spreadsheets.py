import codecs
import csv
import io

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.relabel.labelled_writer import labelled_writer
from support.documents import filled_store, make_document
from support.relabelling import Admin

FLOOD, FLU = "https://a.example/news/1", "https://a.example/news/2"


def rows_of(content):
    assert content.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def label_file(folder, text):
    (folder / "labels.csv").write_text(text, encoding="utf-8")
    return folder / "labels.csv"


def test_export_has_no_cell_that_a_spreadsheet_would_run(local_admin):
    local_admin.relabel("set", FLOOD, "--genre", "faq", "--label", "栏目==SUM(A1)")
    local_admin.relabel("set", FLU, "--label", "栏目=通知, 公告")
    assert rows_of(local_admin.run("relabel", "export").stdout_bytes) == [
        ["url", "genre", "topic", "栏目"],
        [FLOOD, "faq", "", "'=SUM(A1)"],
        [FLU, "", "", "通知, 公告"],
    ]


@pytest.mark.parametrize("name", ["moved.csv", "moved.tsv"])
@pytest.mark.parametrize("value", ["-1", "'=x", "'quoted'", '"a";b'])
def test_corrections_and_rules_move_to_another_index(local_admin, tmp_path, name, value):
    local_admin.relabel("set", FLOOD, "--genre", "faq", "--label", f"kind={value}")
    local_admin.relabel("rule", "add", "*/news/*", "--genre", "blog")
    local_admin.relabel("rule", "add", "a.exam*", "--genre", "form")
    local_admin.run("relabel", "export", "--rules", "--out", tmp_path / name)
    other = Admin(Location(str(tmp_path / "other")))
    with filled_store(other.location, [make_document(FLOOD), make_document(FLU)]):
        assert other.relabel("import", tmp_path / name, "--new")["changed"] == 2
    assert other.labels() == {FLOOD: ("faq", "manual"), FLU: ("form", "rule")}
    assert other.labels("kind") == {FLOOD: (value, "manual")}
    assert local_admin.relabel("import", tmp_path / name)["change"] is None


def test_an_export_of_nothing_can_be_imported(local_admin, tmp_path):
    local_admin.run("relabel", "export", "--out", tmp_path / "none.csv")
    assert local_admin.relabel("import", tmp_path / "none.csv")["changed"] == 0


def test_a_correction_waits_for_its_page(admin, store, tmp_path):
    later = "https://c.example/later"
    outcome = admin.relabel("import", label_file(tmp_path, f"url,genre\n{FLU},faq\n{later},blog\n"))
    assert (outcome["changed"], outcome["waiting"]) == (1, 1)
    with labelled_writer(store) as writer:
        writer.put([make_document(later)])
        writer.commit()
    assert admin.labels()[later] == ("blog", "manual")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (f"{FLU},nwes", "Did you mean 'news'?"),
        (",faq", "URL"),
        (f"{FLOOD}#top,blog", "row 2"),
        ("a.example/news/2,faq", f"Did you mean '{FLU}'?"),
        ("rule:,faq", "empty"),
    ],
)
def test_a_bad_row_is_named_and_changes_nothing(local_admin, tmp_path, row, words):
    file = label_file(tmp_path, f"url,genre\n{FLOOD},faq\n{row}\n")
    message = local_admin.refusal("relabel", "import", file)
    assert words in message
    assert "row 3" in message
    assert local_admin.labels()[FLOOD] == ("news", "model")


def test_other_columns_do_not_become_facets_unasked(local_admin, tmp_path):
    file = label_file(tmp_path, f"url,genre,lang,notes\n{FLOOD},faq,en,ask again\n")
    assert "no facet of this index: notes." in local_admin.run("relabel", "import", file).stderr
    assert local_admin.labels("notes") == {}
    misspelt = label_file(tmp_path, f"url,genre,topik\n{FLOOD},faq,jobs\n")
    assert "Did you mean 'topic'?" in local_admin.refusal("relabel", "import", misspelt)


def test_a_review_file_is_filled_in_and_imported(local_admin, tmp_path):
    file = tmp_path / "review.csv"
    local_admin.run("relabel", "review", "--out", file)
    rows = rows_of(file.read_bytes())
    assert rows[1] == [FLU, "", "news", "40%", "", "禽流感", "禽流感疫情通报"]
    file.write_bytes(file.read_bytes().replace(f"{FLU},".encode(), f"{FLU},公告集".encode()))
    assert "Import it first" in local_admin.refusal("relabel", "review", "--out", file)
    assert local_admin.relabel("import", file)["changed"] == 1
    assert local_admin.labels()[FLU] == ("bulletin", "manual")
    local_admin.run("relabel", "review", "--out", file)
    assert FLU not in [row[0] for row in rows_of(file.read_bytes())]
