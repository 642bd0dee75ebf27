import pytest

from genrefacet.reranker.rank.duplicates import signatures

REPORT = " ".join(f"Farm {n} lost {n * n} hens on day {n}." for n in range(20))


@pytest.mark.parametrize(
    ("title", "text", "collapses"),
    [
        ("Another headline", REPORT, True),
        ("Bird flu spreads | The Courier", f"By our farming desk, 11:05. {REPORT} Share it.", True),
        ("Bird flu spreads - The Post", REPORT.replace("hens", "ducks"), False),
        ("Bird flu spreads - The Post", REPORT[:300], False),
        ("Egg prices rise", f"{REPORT} Share it.", False),
    ],
)
def test_a_reprint_collapses_and_a_lookalike_does_not(title, text, collapses):
    first, second = signatures([("Bird flu spreads - The Post", REPORT, ""), (title, text, "")])
    assert (first == second) == collapses
