"""The text of Word and PowerPoint files, which are zip archives of XML parts.

Elements are matched by local name, so the strict and the usual namespaces read alike.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from .document_text import DocumentText
from .wrapped_lines import run_together

Element = Any  # of lxml, which has no types

# A second rendering for old programs, text that was moved away, readings above characters, and
# the definitions of tab stops.
_UNSEEN = ("{*}Fallback", "{*}moveFrom", "{*}del", "{*}rt", "{*}tabs", "{*}tabLst")
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WORD_SIDE_PARTS = ("diagramData", "chart", "footnotes", "endnotes", "header", "footer")
_SLIDE_SIDE_PARTS = ("diagramData", "chart", "notesSlide")
_OPENING_PARAGRAPHS = 15
_USUAL_SIZE = 22  # half points
_STYLE_SIZES = {"title": 1000, "heading 1": 32}


def read_docx(body: bytes) -> DocumentText:
    package = _Package(body)
    main = package.main_part()
    root = package.part(main)
    styles = [package.part(name) for name in package.related(main, "styles")]
    headline = _word_headline(root, styles)
    sides = [_text(package.part(name)) for name in package.related(main, *_WORD_SIDE_PARTS)]
    return package.document([_text(root), *dict.fromkeys(sides)], headline)


def read_pptx(body: bytes) -> DocumentText:
    package = _Package(body)
    main = package.main_part()
    targets = {key: target for key, _, target in package.relationships(main)}
    listed = package.part(main).iterfind("{*}sldIdLst/{*}sldId")
    keys = (key for slide in listed for name, key in slide.items() if name.endswith("}id"))
    slides, headline = [], ""
    for name in dict.fromkeys(targets[key] for key in keys if key in targets):
        root = package.part(name)
        headline = headline if any(slides) else _slide_title(root)
        sides = map(package.part, package.related(name, *_SLIDE_SIDE_PARTS))
        slides.append("\n".join(filter(None, map(_text, (root, *sides)))))
    return package.document(slides, headline)


class _Package:
    def __init__(self, body: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(body))
        self._names = {name.lower().replace("\\", "/"): name for name in self._zip.namelist()}

    def part(self, name: str) -> Element:
        from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

        if name not in self._names:
            raise ValueError(f"its part {name} is missing")
        # Entities could name files of this machine, or multiply. No Office program writes any.
        parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
        root = etree.fromstring(self._zip.read(self._names[name]), parser)
        etree.strip_elements(root, *_UNSEEN, with_tail=False)
        return root

    def main_part(self) -> str:
        usual = (
            name for name in ("word/document.xml", "ppt/presentation.xml") if name in self._names
        )
        if not (main := next(iter(self.related("", "officeDocument") or usual), None)):
            raise ValueError("its main part is missing")
        return main

    def relationships(self, name: str) -> Iterator[tuple[str, str, str]]:
        """The id, kind and name of each part that this one refers to and the file holds."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        for one in self.part(listing).iterfind("*") if listing in self._names else ():
            target = posixpath.normpath(posixpath.join(folder, one.get("Target", "")))
            if (target := target.lstrip("/").lower()) in self._names:
                yield one.get("Id", ""), one.get("Type", "").rpartition("/")[2], target

    def related(self, name: str, *kinds: str) -> list[str]:
        found = list(self.relationships(name))
        return list(dict.fromkeys(to for kind in kinds for _, its, to in found if its == kind))

    def document(self, parts: list[str], headline: str) -> DocumentText:
        if "docprops/core.xml" not in self._names:
            return DocumentText(parts, "", headline)
        core = self.part("docprops/core.xml")
        created = core.findtext("{*}created") or core.findtext("{*}modified") or ""
        return DocumentText(parts, core.findtext("{*}title") or "", headline, created)


def _text(root: Element) -> str:
    """A line for each paragraph, and for each row of a table whose cells are single lines."""
    return "\n".join(filter(str.strip, _lines(root)))


def _lines(element: Element) -> Iterator[str]:
    for child in element.iterfind("*"):
        name = _name(child)
        if name == "p":
            boxes: list[Element] = []
            yield "".join(_runs(child, boxes))
            for box in boxes:
                yield from _lines(box)
        elif name == "tr":
            cells = [_text(cell) for cell in child.iterfind("*")]
            yield ("\n" if any("\n" in cell for cell in cells) else " ").join(cells)
        elif name == "strCache":  # a chart's names of series and categories
            yield " ".join(value.text or "" for value in child.iter("{*}v"))
        else:
            yield from _lines(child)


def _runs(element: Element, boxes: list[Element]) -> Iterator[str]:
    """A paragraph's text. The text boxes anchored in it are put aside, not to split a sentence."""
    for child in element.iterfind("*"):
        name = _name(child)
        if name == "t":
            yield child.text or ""
        elif name in _MARKS:
            yield _MARKS[name]
        elif name in ("txbxContent", "txBody"):
            boxes.append(child)
        elif not name.endswith("Pr") and (name, child.get("type")) != ("fld", "slidenum"):
            yield from _runs(child, boxes)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _value(element: Element, path: str) -> str:
    found = element.find(re.sub(r"\w+", r"{*}\g<0>", path))
    values = () if found is None else found.items()
    return next((value for name, value in values if name.endswith("}val")), "")


def _word_headline(root: Element, style_parts: list[Element]) -> str:
    """The opening paragraph that has the Title style, or else the largest type."""
    style_sizes = {
        key: _STYLE_SIZES.get(_value(style, "name").lower()) or _size(style, "rPr/sz")
        for part in style_parts
        for style in part.iterfind("{*}style")
        for name, key in style.items()
        if name.endswith("}styleId")
    }
    sized: list[tuple[str, int]] = []
    for paragraph in root.iter("{*}p"):
        if text := "".join(_runs(paragraph, [])).strip():
            style = _value(paragraph, "pPr/pStyle")
            of_style = style_sizes.get(style) or _STYLE_SIZES.get(style.lower(), 0)
            size = max(_size(paragraph, "r/rPr/sz"), of_style) or _USUAL_SIZE
            sized.append((run_together(text.split("\n")), size))
        if len(sized) == _OPENING_PARAGRAPHS:
            break
    text, size = max(sized, key=lambda one: one[1], default=("", 0))
    return text if size > min((size for _, size in sized), default=0) * 1.15 else ""


def _size(element: Element, path: str) -> int:
    return int(size) if re.fullmatch("[0-9]{1,4}", size := _value(element, path)) else 0


def _slide_title(root: Element) -> str:
    for shape in root.iter("{*}sp"):
        if any(holder.get("type") in ("title", "ctrTitle") for holder in shape.iter("{*}ph")):
            return run_together(_text(shape).split("\n"))
    return ""
