"""Small PDF, Office and Parquet files, written by hand."""

import io
from xml.sax.saxutils import escape

from support.crawls import zip_file

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    f'xmlns:r="{_OFFICE}"'
)
_SHEETS = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'


def pdf_file(*pages, title="", trailer=""):
    """Each page is a list of lines, and a line is its text, or its text and its size."""
    letters = sorted({letter for page in pages for line in page for letter in _sized(line)[0]})
    pairs = "".join(f"<{at + 33:02x}> <{ord(one):04x}>\n" for at, one in enumerate(letters))
    codes = "1 begincodespacerange <00> <ff> endcodespacerange"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids["
        + " ".join(f"{6 + 2 * at} 0 R" for at in range(len(pages)))
        + "]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding/ToUnicode 4 0 R>>",
        _stream(f"begincmap {codes} {len(letters)} beginbfchar\n{pairs}endbfchar endcmap"),
        f"<</Title<feff{title.encode('utf-16-be').hex()}>/CreationDate(D:20240501083000Z)>>",
    ]
    for page in pages:
        drawn = "".join(
            f"BT /F {size} Tf 20 {760 - 26 * at} Td "
            f"<{bytes(letters.index(one) + 33 for one in text).hex()}> Tj ET\n"
            for at, (text, size) in enumerate(map(_sized, page))
        )
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(_stream(drawn))
    body = "".join(f"{at} 0 obj\n{one}\nendobj\n" for at, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Info 5 0 R{trailer}>>\n%%EOF\n".encode()


def _sized(line):
    return (line, 10) if isinstance(line, str) else line


def _stream(content):
    return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"


def paragraph(text, style=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def docx_parts(body, title="", prolog="", **related):
    """`related` gives the XML inside other parts, such as footnotes."""
    document = f"{prolog}<w:document {_NAMESPACES}><w:body>{body}</w:body></w:document>"
    return {
        **_package("word/document.xml", title),
        "word/document.xml": document,
        "word/_rels/document.xml.rels": _relationships({f"{kind}.xml": kind for kind in related}),
        **{f"word/{kind}.xml": f"<w:x {_NAMESPACES}>{xml}</w:x>" for kind, xml in related.items()},
    }


def docx_file(body, **more):
    return zip_file(docx_parts(body, **more))


def pptx_file(*slides, title=""):
    """Each slide is its title, its text and its notes. The files are numbered backwards."""
    names = [f"slides/slide{len(slides) - at}.xml" for at in range(len(slides))]
    listed = "".join(f'<p:sldId id="{256 + at}" r:id="r{at}"/>' for at in range(len(slides)))
    parts = _package("ppt/presentation.xml", title) | {
        "ppt/presentation.xml": f"<p:x {_NAMESPACES}><p:sldIdLst>{listed}</p:sldIdLst></p:x>",
        "ppt/_rels/presentation.xml.rels": _relationships(dict.fromkeys(names, "slide")),
    }
    for at, (name, (heading, text, notes)) in enumerate(zip(names, slides, strict=True)):
        parts[f"ppt/{name}"] = _shapes(body=text, title=heading)
        parts[f"ppt/notesSlides/{at}.xml"] = _shapes(body=notes)
        listing = f"ppt/{name.replace('/', '/_rels/')}.rels"
        parts[listing] = _relationships({f"../notesSlides/{at}.xml": "notesSlide"})
    return zip_file(parts)


def _shapes(**texts):
    shapes = "".join(
        f'<p:sp><p:nvPr><p:ph type="{kind}"/></p:nvPr>'
        f"<p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
        for kind, text in texts.items()
    )
    return f"<p:sld {_NAMESPACES}>{shapes}</p:sld>"


def xlsx_file(sheets, hidden=(), more_rows=""):
    """`sheets` maps each name to its rows."""
    listed = "".join(
        f'<sheet name="{name}" sheetId="{at + 1}" r:id="r{at}" '
        f'state="{"hidden" if name in hidden else "visible"}"/>'
        for at, name in enumerate(sheets)
    )
    names = [f"worksheets/sheet{at}.xml" for at in range(len(sheets))]
    workbook = f"<workbook {_SHEETS} {_NAMESPACES}><sheets>{listed}</sheets></workbook>"
    parts = _package("xl/workbook.xml", "") | {
        "xl/workbook.xml": workbook,
        "xl/_rels/workbook.xml.rels": _relationships(dict.fromkeys(names, "worksheet")),
    }
    for name, rows in zip(names, sheets.values(), strict=True):
        data = "".join(f"<row>{''.join(map(_cell, row))}</row>" for row in rows) + more_rows
        parts[f"xl/{name}"] = f"<worksheet {_SHEETS}><sheetData>{data}</sheetData></worksheet>"
    return zip_file(parts)


def _cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f"<c><v>{value}</v></c>"


def _package(main, title):
    return {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": _relationships({main: "officeDocument"}),
        "docProps/core.xml": (
            '<cp:coreProperties xmlns:dc="http://purl.org/dc/elements/1.1/" '
            'xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" '
            f'xmlns:dcterms="http://purl.org/dc/terms/"><dc:title>{title}</dc:title>'
            "<dcterms:created>2023-02-03T04:05:06Z</dcterms:created></cp:coreProperties>"
        ),
    }


def _relationships(kinds):
    listed = "".join(
        f'<Relationship Id="r{at}" Type="{_OFFICE}/{kind}" Target="{target}"/>'
        for at, (target, kind) in enumerate(kinds.items())
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{listed}</Relationships>'


def ole_file(stream_name):
    """Only the signature and a directory entry of a legacy Office file."""
    start = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(640, b"\0")
    return start + stream_name.encode("utf-16-le").ljust(384, b"\0")


def parquet_file(columns, **options):
    """`columns` maps each name to its values and the name of their Arrow type."""
    from arro3.core import Array, DataType, Table
    from arro3.io import write_parquet

    arrays = {
        name: Array(cells, getattr(DataType, kind)()) for name, (cells, kind) in columns.items()
    }
    write_parquet(Table.from_pydict(arrays), written := io.BytesIO(), **options)
    return written.getvalue()
