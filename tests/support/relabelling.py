"""An admin who runs genrefacet in this process, and models small enough to predict by eye."""

import json
from functools import cache

from genrefacet.indexer.classify.training.examples import Sample
from genrefacet.indexer.classify.training.trainer import Trainer
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.stores.factory import open_labelled
from support.cli import invoke, refused
from support.documents import ANALYZER


class Admin:
    def __init__(self, location):
        self.location = location
        self._at = ("--index", location.index) if location else ()

    def run(self, *arguments, **options):
        return invoke(*arguments, *self._at, **options)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def relabel(self, *arguments, **options):
        return self.json("relabel", *arguments, **options)

    def refusal(self, *arguments, **options):
        return refused(*arguments, *self._at, **options)

    def all_labels(self):
        """URL to facet to value and source, as stored."""
        with open_labelled(self.location) as index:
            return {
                card.url: {facet: (one.value, one.source) for facet, one in card.labels.items()}
                for card in index.scan_cards(Selection())
            }

    def labels(self, facet="genre"):
        return {url: own[facet] for url, own in self.all_labels().items() if facet in own}


@cache
def word_model(facet, method="knn", **label_of_word):
    """A real model, which gives a page of one of these words that word's label."""
    examples = [(word, label) for word, label in label_of_word.items() for _ in range(3)]
    pages = [
        parse_page(RawPage(f"urn:example:{n}", html=f"<p>{word} {word}</p>"), ANALYZER)
        for n, (word, _) in enumerate(examples)
    ]
    labels = tuple(label for _, label in examples)
    return Trainer(method).train(facet, Sample(tuple(pages), labels, ("",) * len(pages)))


def model_file(folder, model):
    path = folder / f"{model.facet}-{model.fingerprint}.model"
    path.write_bytes(model.content)
    return path
