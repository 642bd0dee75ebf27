"""An admin who runs genrefacet in this process, and models small enough to predict by eye."""

import json
from functools import cache
from unittest.mock import patch

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from genrefacet.cli import assemble
from genrefacet.indexer.classify.training.examples import Sample
from genrefacet.indexer.classify.training.trainer import Trainer
from genrefacet.indexer.core.errors import GenrefacetError
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.stores.factory import open_labelled
from support.documents import ANALYZER

# Building the commands takes longer than most of them run.
_app = assemble()
_command = cache(get_command)


class Admin:
    def __init__(self, location):
        self.location = location

    def run(self, *arguments, stdin="", status=0):
        at = ("--index", self.location.index) if self.location else ()
        given = [*map(str, arguments), *at]
        with patch("typer.testing._get_command", _command):
            result = CliRunner().invoke(_app, given, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def relabel(self, *arguments, **options):
        return self.json("relabel", *arguments, **options)

    def refusal(self, *arguments, **options):
        with pytest.raises(GenrefacetError) as refused:
            self.run(*arguments, **options)
        return str(refused.value)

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
