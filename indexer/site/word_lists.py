"""The lists of data/words.toml."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def listed(name: str) -> frozenset[str]:
    text = (Path(__file__).parent / "data" / "words.toml").read_text(encoding="utf-8")
    return frozenset(tomllib.loads(text)[name])
