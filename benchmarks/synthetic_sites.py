"""Made-up sites of any size, each showing its sections in one way only."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from genrefacet.indexer.core.records import RawPage

HOST = "http://site.example"
NAMES = ("News", "Recipes", "Travel", "Garden", "Music", "Science", "Careers", "Events")
UNEVEN = (45, 20, 12, 8, 6, 4, 3, 2)
_PER_LIST = 15
_WORDS = ["".join(letters) + "k" for letters in product("bdfglmnprt", "aeiou", repeat=2)]


@dataclass(frozen=True, slots=True)
class Shape:
    article: str = "/post/{id}"  # also takes section, number, year, month and bucket
    listing: str = "/list/{id}"  # also takes section, number and page
    breadcrumbs: bool = False
    own_menu: bool = False  # each section has a menu of its own
    own_words: bool = False
    lists: bool = True  # paged lists link to a section's articles
    related: float | None = None  # three links an article, this share of them within its section
    shares: tuple[int, ...] = UNEVEN


SHAPES = {
    "folders": Shape("/{section}/{id}.html", "/{section}/page/{page}/", lists=False),
    "shared prefix, dates": Shape(
        "/site/en/{section}/{year}/{month}/{id}/", "/site/en/{section}/index_{page}.html"
    ),
    "dates before folders": Shape("/{year}/{month}/{section}/{id}", "/{section}/page/{page}"),
    "three folders, dates": Shape(
        "/{section}/{year}-{month}/{id}.html", "/{section}/page-{page}", shares=(50, 30, 20)
    ),
    "one huge folder": Shape("/{section}/{id}", "/{section}/?page={page}", shares=(85, 10, 5)),
    "query parameter": Shape("/show.php?id={id}&cat={number}", "/list.php?cat={number}&p={page}"),
    "numbered folders": Shape("/info/{number}/{id}.htm", "/info/{number}/list{page}.htm"),
    "breadcrumbs": Shape(breadcrumbs=True, lists=False),
    "id buckets, lists": Shape("/item/{bucket}/{id}", own_words=True),
    "dated blog": Shape(
        "/{year}/{month}/post-{id}/", "/category/{section}/page/{page}/", own_words=True
    ),
    "lists": Shape(),
    "lists, stray links": Shape(related=0.8, own_words=True),
    "related links": Shape(lists=False, related=0.95),
    "menus": Shape(own_menu=True, lists=False),
    "menus, random links": Shape(own_menu=True, lists=False, related=0),
    "words": Shape(own_words=True, lists=False),
}


def synthetic_site(shape: Shape, size: int) -> Iterator[tuple[RawPage, str]]:
    """About `size` pages, each with its section."""
    maker = _Maker(shape, size)
    for number in range(len(shape.shares)):
        yield from ((page, NAMES[number]) for page in maker.section(number))


class _Maker:
    def __init__(self, shape: Shape, size: int) -> None:
        self.shape, self.random = shape, random.Random(0)
        numbers = range(len(shape.shares))
        owners = self.random.choices(numbers, shape.shares, k=size)
        self.all = [self._address(shape.article, owner, id) for id, owner in enumerate(owners)]
        self.articles = [
            [url for url, owner in zip(self.all, owners, strict=True) if owner == number]
            for number in numbers
        ]
        self.menu = _links([(self._list(number, 0), NAMES[number]) for number in numbers])

    def section(self, number: int) -> Iterator[RawPage]:
        articles = self.articles[number]
        for url in articles:
            related = [(self._related(number), "More") for _ in range(3)]
            body = f"<p>{self._text(number, 60)}.</p>"
            body += _links(related) if self.shape.related is not None else ""
            yield self._page(url, self._text(number, 4).capitalize(), body, number)
        starts = range(0, len(articles), _PER_LIST) if self.shape.lists else ()
        for page, start in enumerate(starts):
            links = [(url, self._text(number, 4)) for url in articles[start : start + _PER_LIST]]
            nearby = range(max(page - 1, 0), min(page + 2, len(starts)))
            links += [(self._list(number, other), str(other + 1)) for other in nearby]
            title = f"{NAMES[number]} - Page {page + 1}" if page else NAMES[number]
            yield self._page(self._list(number, page), title, _links(links), number)

    def _page(self, url: str, title: str, body: str, number: int) -> RawPage:
        name, around = NAMES[number], ""
        if self.shape.breadcrumbs:
            steps = f'<a href="/">Home</a> &gt; <a href="#">{name}</a> &gt; {title}'
            around += f'<div class="breadcrumb">{steps}</div>'
        if self.shape.own_menu:
            entries = [("#", f"{name} {entry}") for entry in ("archive", "team", "guide")]
            around += f"<aside>{_links(entries)}</aside>"
        html = (
            f"<html><title>{title} | Example</title><body><nav>{self.menu}</nav>{around}"
            f"<main><h1>{title}</h1>{body}</main><footer>Example</footer></body></html>"
        )
        return RawPage(url=HOST + url, html=html)

    def _text(self, number: int, length: int) -> str:
        own = length // 4 if self.shape.own_words else 0
        words = self.random.choices(_WORDS[800:], k=length - own)
        return " ".join(words + self.random.choices(_WORDS[100 * number :][:100], k=own))

    def _related(self, number: int) -> str:
        within = self.random.random() < (self.shape.related or 0)
        return self.random.choice(self.articles[number] if within else self.all)

    def _list(self, number: int, page: int) -> str:
        return self._address(self.shape.listing, number, 1_000_000 + 10 * page + number, page + 1)

    def _address(self, pattern: str, number: int, id: int, page: int = 0) -> str:
        return pattern.format(
            id=100_000 + id,
            section=NAMES[number].lower(),
            number=1030 + number,
            page=page,
            year=2015 + id % 7,
            month=f"{1 + id % 12:02}",
            bucket=id % 10,
        )


def _links(links: list[tuple[str, str]]) -> str:
    items = "".join(f'<li><a href="{url}">{text}</a></li>' for url, text in links)
    return f"<ul>{items}</ul>"


def synthetic_shop(size: int, *, named_in: str) -> Iterator[tuple[RawPage, str]]:
    """Products on one flat path, under a menu that is marked up as breadcrumbs.

    Each names its category in a `line`, a `class` or a `link` alone.
    """
    chance = random.Random(0)
    lists = {name: f"/product-category/{name.lower()}/" for name in NAMES}
    owners = chance.choices(NAMES, UNEVEN, k=size)
    products = [f"/product/{word}/" for word in chance.sample(_WORDS, size)]
    plain = {"/": "Home", "/shop/": "Shop", "/about/": "About", "/contact/": "Contact"}
    menu = f'<nav class="breadcrumb">{_links(list(plain.items()))}</nav>'
    if named_in != "link":
        menu += f"<aside>{_links([(url, name) for name, url in lists.items()])}</aside>"

    def page(url: str, title: str, body: str) -> RawPage:
        return RawPage(
            HOST + url, html=f"<title>{title} | Shop</title>{menu}<h1>{title}</h1>{body}"
        )

    for url, name in zip(products, owners, strict=True):
        link = f'<a href="{lists[name]}">{name}</a>'
        own = {"line": f"<p>Category: {link}</p>", "link": f"<p>{link}</p>"}.get(named_in, "")
        kind = f" product_cat-{name.lower()}" if named_in == "class" else ""
        related = _links([(other, "Buy") for other in chance.sample(products, 4)])
        text = " ".join(chance.choices(_WORDS, k=40))
        body = f'<div class="product{kind}"><p>{text}.</p>{own}</div>{related}'
        yield page(url, text[:15], body), name
    for name, url in lists.items():
        held = [(one, "Buy") for one, owner in zip(products, owners, strict=True) if owner == name]
        yield page(url, name, _links(held[:_PER_LIST])), name
    for url, title in plain.items():
        yield page(url, title, _links([(one, "Buy") for one in products[:_PER_LIST]])), "Other"
