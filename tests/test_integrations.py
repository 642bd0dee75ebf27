"""The code of docs/integrations.md, with the real Scrapy and LangChain."""

import shutil
import subprocess
import sys

import pytest
from langchain_core.documents import Document

from genrefacet.api import Index
from genrefacet.integrations.langchain import GenrefacetReranker, GenrefacetRetriever
from support.document_files import docx_file, paragraph
from support.manual import code_blocks
from support.parts import served_folder
from support.paths import EXAMPLES

SPIDER, *LANGCHAIN = code_blocks("integrations.md", "python")


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """The folder in which the manual's spider has crawled a site on loopback, and its log."""
    folder = tmp_path_factory.mktemp("spider")
    site = shutil.copytree(EXAMPLES / "crawl/www.county.example", folder / "site")
    (site / "minutes.docx").write_bytes(docx_file(paragraph("Minutes of the drainage board")))
    (site / "logo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(99))
    paths = ["health/bird-flu-faq.html", "notices/", "minutes.docx", "logo.png"]
    links = "".join(f'<a href="/{path}">{path}</a>' for path in paths)
    (site / "index.html").write_text(f"<title>County</title><p>Welcome to the county.</p>{links}")
    with served_folder(site) as address:
        spider = SPIDER.replace("https://www.example.org/", address)
        (folder / "site_spider.py").write_text(spider.replace("www.example.org", "127.0.0.1"))
        settings = ["GENREFACET_BATCH_SIZE=2", "TELNETCONSOLE_ENABLED=0", "HTTPPROXY_ENABLED=0"]
        command = [sys.executable, "-m", "scrapy", "runspider", "site_spider.py"]
        command += [f"--set={setting}" for setting in [*settings, "LOG_LEVEL=INFO"]]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return folder, done.stderr


def test_a_spider_fills_an_index(crawled):
    folder, log = crawled
    with Index(folder / "genrefacet-index") as index:
        assert f"'genrefacet/indexed': {len(index)}," in log
        assert index.search("eggs", genre="faq")["total"] == 1
        assert index.search("drainage", media_type="docx")["total"] == 1
    assert "logo.png: not HTML" in log
    assert "ERROR" not in log
    assert "Deprecation" not in log


def test_items_go_on_and_wait_while_the_index_cannot_be_written_to(tmp_path):
    outage = """
from genrefacet.api import GenrefacetError, Index
add, faults = Index.add, [GenrefacetError("The disk is full.")]

def add_unless_full(*given, **options):
    if faults:
        raise faults.pop()
    return add(*given, **options)

async def start(_):
    for n in range(3):
        yield {"url": f"https://a.example/{n}", "text": "Otters"}

Index.add, SiteSpider.start = add_unless_full, start
"""
    (tmp_path / "spider.py").write_text(SPIDER + outage)
    command = [sys.executable, "-m", "scrapy", "runspider", "spider.py", "-o", "items.jsonl"]
    command += ["--set=GENREFACET_BATCH_SIZE=2", "--set=TELNETCONSOLE_ENABLED=0"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert "wait to be indexed: The disk is full." in log
    assert len((tmp_path / "items.jsonl").read_text().splitlines()) == 3
    with Index(tmp_path / "genrefacet-index") as index:
        assert len(index) == 3


def test_langchain_retrieves_and_reranks(crawled, monkeypatch, capsys):
    monkeypatch.chdir(crawled[0])
    names = {}
    exec("".join(LANGCHAIN), names)
    lines = capsys.readouterr().out.splitlines()
    assert "/health/bird-flu-faq.html faq " in lines[0]
    assert lines[-1] == "Geese on the marsh during the bird flu survey."
    with names["index"] as index:
        retriever = GenrefacetRetriever(index=index, options={"view": "flat"})
        assert len(retriever.invoke("county")) > 1
        [only] = retriever.invoke("drainage", k=1)
        assert "Minutes of the drainage board" in only.page_content


def test_the_retriever_gives_whole_texts_or_passages_and_always_the_url(tmp_path):
    text = "The committee approved the minutes. " * 40 + "\nOtters came back to the river."
    with Index(tmp_path / "index", create=True) as index:
        index.add({"url": "https://a.example/1", "text": text, "source": "Reuters"})
        [whole] = GenrefacetRetriever(index=index).invoke("otters")
        [short] = GenrefacetRetriever(index=index, options={"passages": 1}).invoke("otters")
    assert whole.page_content.split() == text.split()
    assert whole.metadata["source"] == "https://a.example/1"
    assert "full_text" not in whole.metadata
    assert "Otters came back" in short.page_content
    assert len(short.page_content) < len(text) / 2


def test_the_reranker_labels_copies_of_the_documents():
    given = [Document("Are eggs safe? Yes.\nCan cats catch it? Rarely.", metadata={"page": 3})]
    [labelled] = GenrefacetReranker().compress_documents(given, "eggs")
    assert labelled.metadata.keys() == {"page", "genre", "topic"}
    assert given[0].metadata == {"page": 3}
    assert GenrefacetReranker().compress_documents([], "eggs") == []
