import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.runs.workers import ordered_map
from support.crashing import shout


def mapped(batches, workers=2, **options):
    return list(ordered_map(shout, batches, workers=workers, crashed="lost {}".format, **options))


@pytest.mark.parametrize("workers", [1, 3])
def test_results_come_in_order(workers):
    batches = [[f"w{number}"] * (number % 4) for number in range(60)]
    assert mapped(batches, workers) == [shout(batch) for batch in batches]


@pytest.mark.parametrize("end", ["die", "swell"])
def test_a_worker_that_dies_loses_one_item_alone(end):
    assert mapped([["a", end, "b"], ["c"]]) == [["A", f"lost {end}", "B"], ["C"]]


def test_a_worker_that_hangs_loses_one_item_alone():
    assert mapped([["hang", "a"]], patience=3) == [["lost hang", "A"]]


def test_what_a_worker_prints_is_not_taken_for_its_answer():
    assert mapped([["chatter"], ["a"]]) == [["CHATTER"], ["A"]]


def test_an_error_reaches_the_caller():
    with pytest.raises(InputError, match="refused"):
        mapped([["a"], ["refuse"]])


def test_batches_are_read_only_a_little_ahead():
    taken = []
    batches = (taken.append(number) or ["a"] for number in range(1000))
    results = ordered_map(shout, batches, workers=2, crashed=str)
    next(results)
    results.close()
    assert len(taken) < 20
