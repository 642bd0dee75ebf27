"""JSON and CSV, which must give the same pages."""

import csv
import gzip
import io
import json
import subprocess
import sys

import orjson
import pytest

from support.reading import Reading

ROWS = [
    {
        "url": f"http://example.org/{n}",
        "title": f"第{n}篇",
        "text": f'朱镕基说："{{好}}"，\\ 第{n}行\n完',
    }
    for n in range(4)
]
URLS = [row["url"] for row in ROWS]
A, B, C, D = LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]


def fields_of(got):
    return [{"url": page.url, "title": page.title, "text": page.text} for page in got.pages]


def table(rows=ROWS, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(LINES),
        "\r\n\r\n".join(LINES) + "\r\n",
        "\r".join(LINES),
        "".join(LINES),
        f"{A}\n# added in May [1\n{B}\n  // and\n{C}\n{D}",
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps(ROWS, indent=0),
        "\n".join(json.dumps(row, indent="\t") for row in ROWS),
        f"[\n{A},\n{B}\n][\n{C},\n{D}\n]",
        f"[{A},,{B},]\n[]\ufeff[,{C}{D}]",
        f"{A[:-1]},}}\n{B}\n{C}\n{D}",
        json.dumps({"count": 4, "pages": ROWS}, indent=1),
        json.dumps({"hits": {"hits": [{"_source": row} for row in ROWS]}}),
        table(),
        table(delimiter="\t", lineterminator="\n"),
        table(delimiter=";", quoting=csv.QUOTE_ALL),
        table(delimiter="|", lineterminator="\r\r\n"),
        table(lineterminator="\r", quoting=csv.QUOTE_ALL),
        "sep=;\n" + table(delimiter=";"),
        "Crawl of May,,\n,,\n" + table() + ",,\n\n",
        table(ROWS[:2]) + "\ufeff" + table(ROWS[2:]),
        table(ROWS[:2]) + table([dict(reversed(row.items())) for row in ROWS[2:]]),
    ],
    ids=lambda text: ascii(text[:12]),
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-be"])
def test_every_way_of_saving_gives_the_same_pages(read, text, encoding):
    got = read(text.encode(encoding))
    assert (fields_of(got), got.reasons) == (ROWS, [])
    offsets = [page.origin.offset for page in got.pages]
    assert offsets == sorted(set(offsets))


def test_offsets_are_lines(read):
    assert [page.origin.offset for page in read(f"{A}\n\n{B}\n").pages] == [1, 3]
    assert [page.origin.offset for page in read(table()).pages] == [2, 4, 6, 8]


def test_standard_input_is_read(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(table().encode()))))
    assert Reading("-").urls == URLS


def test_gbk_that_starts_late_is_read(read):
    filler = json.dumps({"url": "x", "text": "plain " * 100}) + "\n"
    assert fields_of(read((filler * 500 + "\n".join(LINES)).encode("gbk")))[500:] == ROWS


@pytest.mark.parametrize("encodings", [("utf-8", "gbk"), ("gbk", "utf-8")])
def test_an_export_appended_in_another_encoding_is_read(read, encodings):
    first, second = encodings
    assert fields_of(read(f"{A}\n{B}\n{C}\n".encode(first) + D.encode(second))) == ROWS


def test_values_that_json_cannot_hold_are_mended(read):
    deep = "[" * 400 + "]" * 400
    line = f'{{"url":"u","text":"a\\ud83d b\t","n":NaN,"i":[-Infinity,1e999],"\\udc00":{deep}}}'
    first, second = read(f'{line}\n{{"url":"v","text":"a","big":{10**30}}}').records
    assert (first.text, first.extra["n"], first.extra["i"]) == ("a\ufffd b\t", None, [None, None])
    assert orjson.loads(orjson.dumps(first.extra)) == first.extra
    assert second.extra == {"big": str(10**30)}


def test_many_keys_of_changing_types_are_kept(read):
    extras = [{f"key{n}": n, "size": n if n % 2 else "large"} for n in range(1000)]
    got = read("\n".join(json.dumps({"url": "u", "text": "a", **extra}) for extra in extras))
    assert [page.extra for page in got.pages] == extras


@pytest.mark.parametrize(
    "broken",
    [B[:30], B[: B.index('"title"')], B[:-1], "{oops}", "42", "Traceback: x", '{"text":"a"}'],
)
@pytest.mark.parametrize("layout", ["{}\n{}\n{}\n{}\n", "[\n{},\n{},\n{},\n{}\n]"])
def test_a_broken_record_fails_alone(read, broken, layout):
    got = read(layout.format(A, broken, C, D))
    assert got.urls == [URLS[0], *URLS[2:]]
    assert [failed.origin.offset for failed in got.failed] == [2 + layout.startswith("[")]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("lost", ['1", ', '\\u5b8c"'])
def test_an_array_goes_on_after_a_broken_record(read, indent, lost):
    parts = [json.dumps([row], indent=indent)[1:-1].rstrip() for row in ROWS]
    parts[1] = parts[1].replace(lost.strip(), "")
    got = read(f"[{','.join(parts)}]")
    assert (got.urls, len(got.failed)) == ([URLS[0], *URLS[2:]], 1)


def test_a_run_appended_to_a_cut_line_is_read(read):
    got = read(f"{A}\n{B[:30]}{C}\n{D}\n")
    assert (got.urls, len(got.failed)) == ([URLS[0], *URLS[2:]], 1)


@pytest.mark.parametrize(
    "text", [f"[{A},{B},{C[:50]}", f"[{A},\n{B},\n", table()[: table().index("第2行")]]
)
def test_a_cut_file_keeps_its_whole_records_and_says_so(read, text):
    got = read(text)
    assert got.urls == URLS[:2]
    assert ["cut short" in failed.reason for failed in got.failed] == [True]


@pytest.mark.parametrize("write", [table, json.dumps])
def test_a_page_of_megabytes_is_whole(read, write):
    html = '<p class="a">一行, 又一行\\</p>\n' * 100_000
    got = read(write([{"url": url, "html": html} for url in URLS[:2]]))
    assert [page.html == html for page in got.records] == [True, True]


def test_quotes_in_a_file_without_quoting_are_text(read):
    texts = ['"Stop" he said', '"never closed', 'a 5" disk', "plain"]
    got = read("url\ttext\n" + "".join(map("{}\t{}\n".format, URLS, texts)))
    assert [page.text for page in got.records] == texts


def test_a_row_with_too_many_cells_fails_alone(read):
    got = read(f"url,text\n{URLS[0]},a, b\n{URLS[1]},c\n")
    assert (got.urls, [failed.origin.offset for failed in got.failed]) == ([URLS[1]], [2])


def test_the_lines_of_a_broken_cell_are_not_taken_for_rows(read):
    got = read(f'url,text\n{URLS[0]},a\n{URLS[1]},"one, two\nthree, four\n{URLS[2]},"b"\n')
    assert (got.urls, len(got.failed)) == ([URLS[0], URLS[2]], 1)


@pytest.mark.parametrize("last", [f"{C}\n", C, ""])
def test_each_line_that_is_no_object_is_one_failure(read, last):
    got = read(f'{A}\n[1, 2]\n"text"\nnull\n\nnot json\n{B}\n["a"]\n{last}')
    assert got.urls == URLS[: 2 + bool(last)]
    assert [failed.origin.offset for failed in got.failed] == [2, 3, 4, 6, 8]


def test_a_second_column_of_the_same_name_is_kept(read):
    first, second = read("url,text,tag,tag\nu,a,x,y\nv,a,,y\n").pages
    assert (first.extra, second.extra) == ({"tag": "x", "tag (column 4)": "y"}, {"tag": "y"})


def test_a_large_cell_leaves_the_limit_of_the_process_alone():
    program = (
        "import csv, sys\n"
        "from genrefacet.indexer.sources.inputs import read_paths\n"
        "print([len(page.text) for page in read_paths(['-'])], csv.field_size_limit())"
    )
    given = f"url,text\n{URLS[0]},{'a' * 200_000}\n"
    said = subprocess.check_output([sys.executable, "-c", program], input=given, text=True)
    assert said == "[200000] 131072\n"


@pytest.mark.parametrize("filler", ["x", '"}, {\\'])
def test_the_records_after_an_oversized_one_are_read_whatever_their_first_key(tmp_path, filler):
    large = {"url": "http://example.org/0", "text": filler * 2**21}
    others = [{"text": "otter", "url": f"http://example.org/{number}"} for number in (1, 2)]
    (tmp_path / "a.json").write_text(json.dumps([large, *others]))
    reading = Reading(tmp_path / "a.json", max_page_bytes=1000)
    assert reading.urls == [other["url"] for other in others]
    assert ["larger than the limit" in reason for reason in reading.reasons] == [True]
