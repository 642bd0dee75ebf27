"""How much a match in each field adds to the score. `benchmarks.retrieval` measures them."""

TITLE = 0.5  # on top of BODY, which holds the title too
BODY = 1.0
# Characters in a row that the page's segmentation did not make whole words of. Low enough that
# many of them (市长 in 南京市长江大桥) score less than one whole word in a long page.
TITLE_UNITS = 0.02
BODY_UNITS = 0.05
MENUS = 0.1
