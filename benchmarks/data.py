"""Where the data sets are, and reading them."""

import gzip
import json
import os
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

DATA = Path(os.environ.get("GENREFACET_DATA", Path(__file__).parents[2] / "shared"))


def data_file(name: str) -> Path:
    path = DATA / name
    if not path.exists():
        sys.exit(f"{path} is missing. Set GENREFACET_DATA to the folder of the data sets.")
    return path


def json_lines(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def whole_queries() -> dict[str, list[dict[str, Any]]]:
    """The judged queries of each whole site."""
    by_site = defaultdict(list)
    for query in json_lines(data_file("whole/queries.jsonl")):
        by_site[query["site"]].append(query)
    return dict(by_site)
