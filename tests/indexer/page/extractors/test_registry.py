import pytest

from genrefacet.indexer.core.errors import UnusablePageError
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.page.parser import parse_page
from support.documents import ANALYZER
from support.pages import CHINESE


def test_plain_text_is_decoded_and_not_read_as_markup():
    body = f"<b> 表示加粗\r\n\r\n{CHINESE}".encode("gbk")
    page = parse_page(RawPage("urn:a", body, title="说明", media_type="text/plain"), ANALYZER)
    assert (page.title, page.main_text) == ("说明", f"<b> 表示加粗\n{CHINESE}")
    assert (page.lang, page.has_html) == ("zh", False)


def test_a_media_type_without_an_extractor_is_named():
    with pytest.raises(UnusablePageError, match="audio/ogg is not a format that is read"):
        parse_page(RawPage("urn:a", b"OggS", media_type="audio/ogg"), ANALYZER)
