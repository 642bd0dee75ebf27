import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.fields import parse_fields


def test_fields_are_checked():
    assert parse_fields("URL=link, text = 正文") == {"url": "link", "text": "正文"}
    with pytest.raises(InputError, match="Did you mean 'title'"):
        parse_fields("titel=a")
