"""The proxy in a thread, and a small shop of pages for it to stand in front of."""

import http.client
import json
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import urlsplit

from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.reranker.proxy.http_server import proxy_server
from genrefacet.reranker.proxy.proxy_settings import ProxySettings
from genrefacet.reranker.proxy.relay import Proxy
from genrefacet.reranker.proxy.upstream import Upstream
from support.parts import in_a_thread
from support.relabelling import word_model

WINDOW = 20
GENRES = {"river": "news", "engine": "shop", "diary": "blog"}
TOPICS = {"river": "environment", "engine": "autos", "diary": "lifestyle"}
OTTER = {"match": {"body": "otter"}}


def models():
    return [word_model("genre", **GENRES), word_model("topic", **TOPICS)]


def page(number):
    """30 news pages, 15 shops, then blogs. Later ones match worse, though the last come in ties."""
    word = "river" if number < 30 else "engine" if number < 45 else "diary"
    filler = " ".join(f"w{number}x{at}" for at in range(number + 5))
    return {
        "link": f"https://www.site{number % 7}.example/{number}",
        "headline": f"{word} {number}",
        "body": f"otter {word} {word} {filler}",
        "rank": number,
        "shelf": number // 2,
        "place": [1.0, number / 10],
    }


def proxying(upstream, ca_cert=None, window=WINDOW, **settings):
    """The address of a real proxy on a free loopback port."""
    proxy = Proxy(
        Upstream(upstream, ca_cert), ProxySettings(window, labeller=Labeller(models()), **settings)
    )
    return in_a_thread(proxy_server(proxy))


@dataclass
class Answer:
    status: int
    headers: dict
    content: bytes

    @property
    def json(self):
        return json.loads(self.content)


def send(address, method, target, body=None, headers=None):
    """With the target exactly as written."""
    content = json.dumps(body).encode() if isinstance(body, dict) else body
    headers = ({"Content-Type": "application/json"} if content else {}) | (headers or {})
    with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=120)) as connection:
        connection.request(method, target, content, headers)
        answer = connection.getresponse()
        named = {name.lower(): value for name, value in answer.getheaders()}
        return Answer(answer.status, named, answer.read())


def asking(body=None, **options):
    return {"query": OTTER, **(body or {}), "ext": {"genrefacet": options}}


def ids(answer):
    return [hit["_id"] for hit in answer["hits"]["hits"]]
