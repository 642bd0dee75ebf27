import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.text.decoding import decode_html, decode_text, read_text_file

SIMPLIFIED = "朱镕基在会上说，各地要做好禽流感的防控工作，保障市场供应。"
TRADITIONAL = "衛生署今天表示，各地應做好禽流感的防疫工作，並確保市場供應。"
JAPANESE = "東京では今日、鳥インフルエンザの対策について会議が開かれました。"
RUSSIAN = "Сегодня в городе прошло совещание о мерах против птичьего гриппа."
SAMPLES = [
    (SIMPLIFIED, "gbk"),
    (TRADITIONAL, "gbk"),
    (TRADITIONAL, "big5"),
    (JAPANESE, "shift_jis"),
    (JAPANESE, "euc_jp"),
    (JAPANESE, "iso2022_jp"),
    (
        "오늘 서울에서 조류 독감 대책을 논의하는 회의가 열렸습니다. 많은 사람이 참석했습니다.",
        "euc_kr",
    ),
    (RUSSIAN, "cp1251"),
    (RUSSIAN, "koi8_r"),
    (SIMPLIFIED, "utf-8"),
    (SIMPLIFIED, "utf-16"),
    (SIMPLIFIED, "utf-16-le"),
    (SIMPLIFIED, "utf-16-be"),
    (SIMPLIFIED, "utf-32"),
]
CHARSETS = ["", "utf-8", "gb2312", "big5", "iso-8859-1", "windows-1251", "shift_jis", "utf-16"]


def page(text, charset=""):
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={charset}">'
    return f"<html><head>{meta if charset else ''}</head><body><p>{text}</p></body></html>"


@pytest.mark.parametrize(("text", "encoding"), SAMPLES, ids=[name for _, name in SAMPLES])
def test_the_true_text_comes_back_whatever_is_declared(text, encoding):
    for header in CHARSETS:
        for meta in CHARSETS:
            html = page(text, meta)
            decoded = decode_html(html.encode(encoding), f"text/html; charset={header}")
            assert decoded == html, (header, meta)


@pytest.mark.parametrize(("text", "encoding"), SAMPLES, ids=[name for _, name in SAMPLES])
def test_text_after_much_ascii_is_found(text, encoding):
    html = f"<script>{'var a = 1; ' * 9000}</script>{page(text)}"
    assert decode_html(html.encode(encoding)) == html


@pytest.mark.parametrize(
    ("text", "encoding", "charset"),
    [
        ("朱镕基", "gbk", "gb2312"),
        ("𠮷野家", "gb18030", "GBK"),
        ("镕", "gbk", "x-gbk"),
        ("学习", "gbk", "gb2312"),  # these bytes are valid UTF-8 too
        ("股票", "big5", "Big5_Solaris"),
        ("香港的𨋢和嘅", "big5hkscs", "big5"),
        ("①番です", "cp932", "Shift-JIS"),
        ("한국", "euc_kr", "ks_c_5601-1987"),
        ("да", "cp1251", "win-1251"),
        ("Österreich", "latin-1", "iso-8559-1"),
        ("“£5” isn’t much", "cp1252", "us-ascii"),
        ("5 €", "iso8859-15", "ISO_8859-15"),
        ("Łódź", "iso8859-2", "latin2"),
        ("café", "utf-8", "gb2312"),
        ("Fee: £5 © 2001", "cp1252", ""),
        ("All the Rest © 2000 - 2003", "cp1252", ""),
        ("<b>»</b> For students", "cp1252", ""),
        ("Zażółć gęślą jaźń, proszę państwa", "cp1250", ""),
        ("新闻", "gbk", ""),
        ("新闻中心", "gbk", "iso-8859-1"),
        *((SIMPLIFIED, "gbk", name) for name in ("none", "rot13", "utf-7", "idna", "zlib", "hz")),
    ],
)
def test_short_texts_and_odd_charset_names(text, encoding, charset):
    html = page(text, charset)
    assert decode_html(html.encode(encoding)) == html


def test_a_byte_order_mark_beats_both_declarations():
    html = page("学习 ѧϰ", "gbk")
    assert decode_html(html.encode("utf-8-sig"), "text/html; charset=big5") == html


@pytest.mark.parametrize(
    ("text", "encoding"), [*SAMPLES[:5], SAMPLES[9]], ids=lambda one: one if one.isascii() else ""
)
@pytest.mark.parametrize("is_declared", [True, False])
@pytest.mark.parametrize("broken", [b"\xff", b"\x81 \xff\xfe", b"\0"])
def test_broken_bytes_cost_little(text, encoding, is_declared, broken):
    half = page(text, encoding if is_declared else "").encode(encoding)
    decoded = decode_html(half + broken + half + text.encode(encoding)[:-1])
    assert decoded.count(text) == 2
    assert text[:-1] in decoded[-len(text) - 2 :]
    assert "\0" not in decoded


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\x1b")), st.sampled_from(CHARSETS)
)
def test_utf8_always_wins(text, charset):
    html = page(f"禽{text}", charset)
    assert decode_html(html.encode()) == html


@given(st.binary(max_size=200), st.sampled_from(CHARSETS) | st.text(max_size=8))
def test_any_bytes_give_valid_text(body, charset):
    assert b"\0" not in decode_html(body, f"text/html; charset={charset}").encode()
    assert b"\0" not in decode_text(body).encode()


def test_a_text_file_is_read_as_it_was_saved(tmp_path):
    path = tmp_path / "words.txt"
    for encoding in ("gbk", "utf-16", "utf-8-sig"):
        path.write_bytes("禽流感 3 n\r\n电动汽车\r".encode(encoding))
        assert read_text_file(path) == "禽流感 3 n\n电动汽车\n"
    path.write_bytes(b"PK\x03\x04")
    with pytest.raises(InputError, match="a zip archive, not text"):
        read_text_file(path)
    with pytest.raises(InputError, match="does not exist"):
        read_text_file(tmp_path / "none")


AFTER_A_NAME = "さんは、毎週月曜日に市役所の会議室で日本語の教室を開いています。"


@pytest.mark.parametrize("declares", [True, False])
@pytest.mark.parametrize(
    ("charset", "body", "text"),
    [
        (
            "euc-jp",
            b"\xfc\xe2\xf9\xf5\xad\xa1" + AFTER_A_NAME.encode("euc_jp"),
            f"髙﨑①{AFTER_A_NAME}",
        ),
        (
            "iso-2022-jp",
            b"\x1b$B-!|b" + AFTER_A_NAME.encode("iso2022_jp")[3:],
            f"①髙{AFTER_A_NAME}",
        ),
        (
            "gbk",
            b"\x805" + "元一张的门票，可以在网上预订，也可以到现场购买。".encode("gbk"),
            "€5元一张的门票，可以在网上预订，也可以到现场购买。",
        ),
        (
            "big5",
            b"\xa3\xe1"
            + "五十一張的門票，可以在網上預訂，也可以到深水埗購買。".encode("big5hkscs"),
            "€五十一張的門票，可以在網上預訂，也可以到深水埗購買。",
        ),
    ],
    ids=["euc-jp", "iso-2022-jp", "gbk", "big5"],
)
def test_characters_that_browsers_know_and_pythons_codecs_lack(charset, body, text, declares):
    content_type = f"text/html; charset={charset}" if declares else ""
    assert decode_html(b"<p>" + body + b"</p>", content_type) == f"<p>{text}</p>"
