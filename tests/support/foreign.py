"""An index that someone's application fills, on the real server."""

import json

import urllib3

from support.relabelling import Admin, model_file, word_model
from support.servers import ask

FIELDS = "url=link,title=headline,text=body"
GENRES = {"river": "news", "engine": "shop"}
TOPICS = {"river": "environment", "engine": "autos"}


class Application:
    def __init__(self, url):
        self.url = url

    def create(self, mappings=None, aliases=(), **settings):
        body = {
            "settings": {"number_of_replicas": 0, **settings},
            "mappings": mappings or {},
            "aliases": {alias: {} for alias in aliases},
        }
        assert ask("PUT", self.url, body).get("acknowledged")
        return self

    def put(self, documents, **parameters):
        """Documents by id, each a dict or the very text of its JSON."""
        lines = "".join(
            f"{json.dumps({'index': {'_id': id, **parameters}})}\n"
            f"{source if isinstance(source, str) else json.dumps(source)}\n"
            for id, source in documents.items()
        )
        answer = urllib3.request(
            "POST",
            f"{self.url}/_bulk?refresh=true&pipeline=_none",
            body=lines.encode(),
            headers={"Content-Type": "application/x-ndjson"},
            timeout=120,
        ).json()
        assert not answer["errors"], answer
        return self

    def hits(self):
        """By id. Decimal numbers come as the text that the server holds."""
        answer = urllib3.request("GET", f"{self.url}/_search?size=10000&version=true", timeout=120)
        return {hit["_id"]: hit for hit in json.loads(answer.data, parse_float=str)["hits"]["hits"]}

    def own_fields(self):
        return {
            id: {key: value for key, value in hit["_source"].items() if key != "genrefacet"}
            for id, hit in self.hits().items()
        }

    def labels(self, facet="genre"):
        enrichments = {id: hit["_source"].get("genrefacet", {}) for id, hit in self.hits().items()}
        return {id: enrichment.get(facet) for id, enrichment in enrichments.items()}


def article(number, word="river"):
    return {"link": f"https://a.example/{number}", "headline": word, "body": f"{word} {word}"}


class EnrichingAdmin(Admin):
    """Enriches with models that tell rivers from engines."""

    def __init__(self, location, folder):
        super().__init__(location)
        models = (word_model("genre", **GENRES), word_model("topic", **TOPICS))
        self._models = [f"--model={model_file(folder, model)}" for model in models]

    def enrich(self, *options, fields=FIELDS, **running):
        given = ("--workers=1", f"--fields={fields}", *self._models, *options)
        return self.json("enrich", *given, **running)
