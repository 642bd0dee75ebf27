"""The text layer of a PDF, read by PDFium, the engine of Chrome's viewer."""

import math
import re
import unicodedata
from contextlib import closing
from typing import TYPE_CHECKING

from ...core.errors import DamagedDocumentError, UnusablePageError
from ...sources.documents import LOCKED
from ...text.folding import radicals
from .document_text import DocumentText
from .wrapped_lines import dehyphenated, paragraphs, run_together, words_of

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfTextPage

_PASSWORD_ERRORS = (4, 5)  # FPDF_ERR_PASSWORD and FPDF_ERR_SECURITY
_HEADLINE_CHARACTERS = 1500
_HEADLINE_SIZE = 1.15  # times that of the ordinary text
_SAME_SIZE = 0.95
_LEAST_LETTERS_A_PAGE = 2  # a scanner may stamp its pages with their numbers
# Fonts map a glyph to the first character that has its shape, which is not the one that is typed:
# ligatures, Arabic letter forms, and radicals in place of Han characters.
_GLYPH_FORMS = re.compile("[\u2f00-\u2fdf\uf900-\ufdff\ufe70-\ufefc]")
_HYPHEN_MARK = re.compile("[\x02\ufffe]")  # PDFium's, for a hyphen and the line's end after it
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\uffff]")
_OVERPRINTED = re.compile(r"(.{4,200}) \1")  # bold made by printing twice


def read_pdf(body: bytes) -> DocumentText:
    with closing(_opened(body)) as pdf:
        texts, headline, unread = [], "", 0
        for number in range(len(pdf)):
            text, largest = _page_text(pdf, number, with_headline=not any(texts))
            texts.append(text or "")
            headline, unread = headline or largest, unread + (text is None)
        title, created = pdf.get_metadata_value("Title"), pdf.get_metadata_value("CreationDate")
    whole = "\n".join(texts)
    if sum(map(str.isalpha, whole)) < _LEAST_LETTERS_A_PAGE * len(texts) and len(whole) < 10_000:
        if unread:
            raise DamagedDocumentError("damaged or cut short: its pages cannot be read")
        raise UnusablePageError("a scan, with no text layer; add one with OCR")
    words = words_of(whole)
    pages = ["\n".join(paragraphs(dehyphenated(text, words).split("\n"))) for text in texts]
    return DocumentText(pages, title, headline, created, is_paged=True)


def _opened(body: bytes) -> "PdfDocument":
    import pypdfium2

    try:
        return pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _PASSWORD_ERRORS:
            raise UnusablePageError(LOCKED) from None
        raise DamagedDocumentError("damaged or cut short: the PDF cannot be opened") from None


def _page_text(pdf: "PdfDocument", number: int, *, with_headline: bool) -> tuple[str | None, str]:
    """None for a page that cannot be read, which costs the others nothing."""
    import pypdfium2

    try:
        with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
            return _cleaned(layer.get_text_range()), _largest_text(layer) if with_headline else ""
    except pypdfium2.PdfiumError:
        return None, ""


def _cleaned(text: str) -> str:
    text = _GLYPH_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    text = _UNMAPPED.sub("", _HYPHEN_MARK.sub("-\n", text)).translate(radicals())
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(_printed_once(line) for line in lines if line)


def _printed_once(line: str) -> str:
    twice = _OVERPRINTED.fullmatch(line)
    return twice[1] if twice and any(map(str.isalpha, line)) else line


def _largest_text(layer: "PdfTextPage") -> str:
    """The first run of lines in the largest type, if that stands out."""
    lines = _sized_lines(layer)
    sizes = sorted(size for text, size in lines for _ in text)
    if not sizes or sizes[-1] < _HEADLINE_SIZE * sizes[len(sizes) // 4]:
        return ""
    run: list[str] = []
    for text, size in lines:
        if size >= _SAME_SIZE * sizes[-1]:
            run.append(text)
        elif run:
            break
    return run_together(run[:4])


def _sized_lines(layer: "PdfTextPage") -> list[tuple[str, float]]:
    """The page's first lines of words, each with the size of its middle letter."""
    from pypdfium2 import raw

    count = min(layer.count_chars(), _HEADLINE_CHARACTERS)
    codes = (raw.FPDFText_GetUnicode(layer, at) for at in range(count))
    opening = "".join(chr(code) if code < 0x110000 else " " for code in codes)
    lines, matrix = [], raw.FS_MATRIX()
    for line in re.finditer(r"[^\r\n]+", opening):
        letters = [at for at in range(*line.span()) if opening[at].isalpha()]
        if len(letters) > 1:
            middle = letters[len(letters) // 2]
            raw.FPDFText_GetMatrix(layer, middle, matrix)
            size = raw.FPDFText_GetFontSize(layer, middle) * math.hypot(matrix.c, matrix.d)
            is_level = abs(matrix.b) < abs(matrix.a) / 10  # not a watermark or a margin's stamp
            lines += [(_cleaned(line[0]), size)] if is_level else []
    return lines
