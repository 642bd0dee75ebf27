"""A parsed page: all that the classifiers, the index and the results page need of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# The keys of Page.words that are searched. Every visible word is in just one of the last three.
TITLE = "title"
MAIN = "main"  # the main text
SIDE = "side"  # the rest of the page's own content: comments, captions, bylines
MENUS = "menus"  # what the site puts around every page: menus, header, footer, sidebars
FIELDS = "fields"  # of `field_text`
META = "meta"  # the start of the description, and the keywords that the page declares
# Two more come from the pass over its site.
SHORT_TITLE = "short_title"
ANCHORS = "anchors"  # one anchor text a line


@dataclass(frozen=True, slots=True)
class Page:
    """Texts are as written, one block a line. Every field but `html` is stored in the index."""

    url: str
    title: str = ""
    text: str = ""  # all visible text
    main_text: str = ""
    side_text: str = ""
    description: str = ""
    field_text: str = ""  # the values of the record's own fields that the index searches
    lang: str = "und"  # ISO 639-1, or und
    published: str | None = None  # 2024-05-01
    keywords: tuple[str, ...] = ()
    # Zone to its analysed words, joined by spaces. Classifiers read more zones than are searched.
    words: Mapping[str, str] = field(default_factory=dict)
    features: Mapping[str, float] = field(default_factory=dict)  # documented, and searchable
    signals: Mapping[str, float] = field(default_factory=dict)  # for the classifiers alone
    signature: int = 0  # 64-bit SimHash of the page's own content; 0 if it has none
    images: tuple[str, ...] = ()  # absolute URLs of the first few pictures of the content
    questions: tuple[tuple[str, str], ...] = ()  # each with the start of its answer
    links: tuple[str, ...] = ()  # distinct hrefs as written, since resolving them is slow
    anchors: tuple[str, ...] = ()  # the text of each of `links`, which may be empty
    link_lines: tuple[int, ...] = ()  # which lines of `text` are mostly links, counted from 0
    markup: str = ""  # its distinct class names, ids and <tags, by which pages are built alike
    base_url: str = ""  # what links are relative to, where that is not `url`
    translations: int = 0  # a key that it shares with its translations; 0 if it names none
    breadcrumbs: tuple[str, ...] = ()
    noindex: bool = False  # it asks to be left out of searches
    is_alias: bool = False  # another address is its canonical one
    stand_in: str = ""  # why it is not the page that its address names, as a bot check is not
    media_type: str = "text/html"
    page_starts: tuple[int, ...] = ()  # where in `text` each page of a PDF starts
    has_html: bool = False
    html: str | None = field(default=None, compare=False, repr=False)  # for CSS selectors

    @property
    def main_and_side_text(self) -> str:
        return "\n".join(filter(None, (self.main_text, self.side_text)))
