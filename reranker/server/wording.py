"""The page's own words, in the reader's language."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...indexer.core.schemes import display_name

LANGUAGES = ("en", "zh")

_PREFERENCE = re.compile(r"\s*([a-z]+)[\w-]*\s*(?:;\s*q\s*=\s*([01](?:\.\d*)?))?\s*")


def preferred_language(accept_language: str) -> str:
    """Ours that an Accept-Language header weighs highest, or English."""
    weights = {}
    for part in accept_language.lower().split(","):
        if (found := _PREFERENCE.fullmatch(part)) and found[1] in LANGUAGES:
            weights[found[1]] = max(weights.get(found[1], 0.0), float(found[2] or 1))
    accepted = [language for language, weight in weights.items() if weight > 0]
    return max(accepted, key=weights.__getitem__, default=LANGUAGES[0])


@dataclass(frozen=True, slots=True)
class Wording:
    language: str

    def __call__(self, key: str, **values: object) -> str:
        phrases = self.phrases
        if values.get("n") == 1:
            return phrases.get(f"{key}.one", phrases[key]).format(**values)
        return phrases[key].format(**values)

    @property
    def phrases(self) -> dict[str, str]:
        return _phrases(self.language)

    def facet(self, facet: str) -> str:
        return self.phrases.get(f"facet.{facet}", facet)

    def label(self, facet: str, value: str) -> str:
        if not value:
            return self("unlabelled")
        if facet == "lang":
            return self.phrases.get(f"lang.{value}", value)
        return display_name(facet, value, self.language)


@cache
def _phrases(language: str) -> dict[str, str]:
    path = Path(__file__).parent / "data" / "wording.json"
    return {key: texts[language] for key, texts in json.loads(path.read_text("utf-8")).items()}
