"""How much a match in each field adds to the score. `benchmarks.retrieval` measures them."""

TITLE = 0.5  # on top of BODY, which holds the title too
BODY = 1.0
# Characters in a row that the page's segmentation did not make whole words of.
TITLE_UNITS = 0.3
BODY_UNITS = 0.6
MENUS = 0.1
