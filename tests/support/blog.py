"""A made-up blog with the faults of real templates."""

import random

from genrefacet.indexer.core.records import RawPage

ROOT = "http://www.garden.example"
TAGS = ("compost", "pruning", "orchids", "greenhouse", "seedlings", "irrigation")
NOTICE = (
    "Every picture and sentence here is the work of volunteers, who meet on Thursdays at the "
    "allotment behind the station, and who welcome anyone with a spade and an afternoon to spare."
)
_WORDS = [
    "soil",
    "rain",
    "leaf",
    "root",
    "stem",
    "bloom",
    "frost",
    "mulch",
    "spade",
    "hedge",
    "pond",
    "moss",
    "fern",
    "bark",
    "clay",
]


def prose(seed, words=60):
    return " ".join(random.Random(seed).choices(_WORDS, k=words)).capitalize() + "."


def blog_page(path, title, body, kind="post", root=ROOT):
    """The notice and the tags stand inside the content, where one page cannot tell them apart."""
    tags = " ".join(f'<a href="/tag/{tag}">{tag}</a>' for tag in TAGS)
    return RawPage(
        f"{root}{path}",
        html=f"""<title>{title} | Garden Notes</title><body class="site">
        <nav><a href="/">Home</a> <a href="/news/">Bulletins</a> <a href="/about">About</a></nav>
        <article class="{kind} {kind}-body {kind}-frame"><h1>{title}</h1>{body}
        <p>{NOTICE}</p><p>Topics that we often write about are these: {tags}</p></article>""",
    )


def post(number, text=None, root=ROOT):
    body = f"<p>{text or ''} {prose(number)}</p><p>{prose(-number - 1)}</p>"
    return blog_page(f"/news/{number}.html", f"Bulletin {number}", body, root=root)


def blog(posts=12):
    links = "".join(f'<li><a href="{n}.html">Week {n} outdoors</a>' for n in range(posts))
    listing = blog_page("/news/", "Bulletins", f"<ul>{links}</ul>", "listing")
    return [listing, post(0, "Orchids need shade."), *map(post, range(1, posts))]
