"""Where the data sets are."""

import os
import sys
from pathlib import Path

DATA = Path(os.environ.get("GENREFACET_DATA", Path(__file__).parents[2] / "shared"))


def data_file(name: str) -> Path:
    path = DATA / name
    if not path.exists():
        sys.exit(f"{path} is missing. Set GENREFACET_DATA to the folder of the data sets.")
    return path
