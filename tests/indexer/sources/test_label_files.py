import gzip

import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.sources.label_files import read_labels
from support.crawls import as_bytes, zip_file

A, B = "http://example.org/a", "http://example.org/b"
CLEAN = f"url,genre,topic\n{A},news,health\n{B},faq,\n"
EXPECTED = [(A, {"genre": "news", "topic": "health"}), (B, {"genre": "faq"})]


@pytest.fixture
def labels(tmp_path):
    def labels(content):
        (tmp_path / "labels.csv").write_bytes(as_bytes(content))
        return read_labels(tmp_path / "labels.csv")

    return labels


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("faq,\n", "faq"),
        f"URL,Genre,TOPIC,,\n,,,,\n{A},News,HEALTH,,\n\n{B},Q&A,,,\n",
        f"五月的标注, url 清单\nURL\n\n{CLEAN}{CLEAN.partition(chr(10))[0]}\n",
        f',genre,topic,url\n0,"news",health,{A}\n1,faq,,{B}\n',
        f"url,genre,topic\n{A},新闻,健康\n{B},问答,\n",
        f"网址,体裁,主题\n{A},新闻报道,医疗健康\n{B},問答頁面,\u3000\n",
        f'{{"url":"{A}","text":"x","genre":"新闻","topic":"health"}}\n{{"url":"{B}","genre":"faq"}}',
    ],
    ids=lambda text: ascii(text[:12]),
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le"])
def test_a_spreadsheets_file_reads_like_a_clean_one(labels, text, encoding):
    got = labels(text.encode(encoding))
    assert got.facets == ("genre", "topic")
    assert [(row.url, row.labels) for row in got.rows] == EXPECTED


@pytest.mark.parametrize("encoding", ["gbk", "big5"])
@pytest.mark.parametrize(
    ("name", "key"), [("其他", "other"), ("知識", "knowledge"), ("新聞", "news")]
)
def test_a_single_chinese_label_is_decoded(labels, name, key, encoding):
    assert labels(f"url,genre\n{A},{name}\n".encode(encoding)).rows[0].labels == {"genre": key}


def test_a_compressed_file_is_read_and_rows_know_their_lines(labels):
    assert [row.line for row in labels(gzip.compress(f"Title\n{CLEAN}".encode())).rows] == [3, 4]


def test_other_columns_and_repeated_urls_are_kept(labels):
    got = labels("url,Kind,site\nrule:a.org/*,Event/Talk,a.org\nrule:a.org/*,x,\n")
    assert got.facets == ("kind", "site")
    assert [row.labels for row in got.rows] == [
        {"kind": "Event/Talk", "site": "a.org"},
        {"kind": "x"},
    ]


def test_a_header_alone_is_an_empty_file(labels):
    assert (labels("url,genre\n").facets, labels("url,genre\n").rows) == (("genre",), ())


@pytest.mark.parametrize(("cell", "value"), [("'=1+1", "=1+1"), ("''-a", "'-a"), ("'90s", "'90s")])
def test_a_formula_guard_is_taken_off(labels, cell, value):
    assert labels(f"\ufeffurl,kind\n{A},{cell}\n").rows[0].labels == {"kind": value}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{CLEAN}{A},newz,\n", "labels.csv, row 4: Unknown genre 'newz'. Did you mean 'news'"),
        (f'{CLEAN}{A},"a\nb\x1b[0m",\n', "row 4: Unknown genre 'a b .0m'"),
        (f"{CLEAN},news,\n", "row 4: It has a label but no url"),
        (f"{CLEAN}{A},news,health,x\n", "row 4: The row has 4 cells"),
        (f'{CLEAN}{A},"news\n', "row 4: A quoted cell"),
        ("url,genre,Genre\n", "row 1: two columns are named 'genre'"),
        (f"{A},news\n", "has no 'url' column"),
        ("", "has no 'url' column"),
        (zip_file({"xl/workbook.xml": ""}), "workbook"),
        (gzip.compress(CLEAN.encode())[:-12], "Cut short"),
    ],
    ids=lambda value: ascii(value[-12:]),
)
def test_a_fault_is_named_with_its_row(labels, content, message):
    with pytest.raises(InputError, match=message):
        labels(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"none\.csv does not exist"):
        read_labels(tmp_path / "none.csv")


def test_json_lines_may_start_with_a_comment(labels):
    [row] = labels(f'# labelled in May\n{{"url": "{A}", "genre": "news"}}\n').rows
    assert (row.url, row.labels) == (A, {"genre": "news"})
