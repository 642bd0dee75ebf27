import asyncio

import pytest

from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.indexer.core.records import RawPage
from genrefacet.reranker.proxy.spot_labeller import SpotLabeller
from support.proxying import models

PAGES = [RawPage("https://a.example/1", text="engine engine"), RawPage("https://a.example/2")]
ONE, OTHER = [(b"authorization", b"Basic b25l")], [(b"authorization", b"Basic dHdv")]


@pytest.fixture(scope="module")
def spot():
    labeller = SpotLabeller(Labeller(models()))
    yield labeller
    labeller.close()


def test_other_work_goes_on_while_a_window_is_labelled(spot):
    async def overtaken():
        labelling = asyncio.create_task(spot.label(PAGES, []))
        await asyncio.sleep(0)
        await asyncio.sleep(0)
        return not labelling.done(), await labelling

    was_overtaken, (shop, empty) = asyncio.run(overtaken())
    assert was_overtaken
    assert (shop.card.labels["genre"].value, empty) == ("shop", None)


def test_labels_are_remembered_for_one_caller_alone(spot):
    first, again, other = (asyncio.run(spot.label(PAGES, who))[0] for who in (ONE, ONE, OTHER))
    assert again is first
    assert other == first
    assert other is not first
