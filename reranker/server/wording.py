"""The page's own words, in the reader's language."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...indexer.core.schemes import display_name
from ...indexer.core.tuning import NO_TUNING, Tuning
from ..query.options import accepted_languages

LANGUAGES = ("en", "zh")


def preferred_language(accept_language: str) -> str:
    """Ours that an Accept-Language header weighs highest, or English."""
    ours = (language for language in accepted_languages(accept_language) if language in LANGUAGES)
    return next(ours, LANGUAGES[0])


@dataclass(frozen=True, slots=True)
class Wording:
    language: str
    tuning: Tuning = NO_TUNING  # which may rename labels

    def __call__(self, key: str, **values: object) -> str:
        phrases = self.phrases
        if values.get("n") == 1:
            return phrases.get(f"{key}.one", phrases[key]).format(**values)
        return phrases[key].format(**values)

    @property
    def phrases(self) -> dict[str, str]:
        return _phrases(self.language)

    def for_scripts(self, in_console: bool) -> dict[str, str]:
        """Any page with an admin's control carries these, so only the console has them all."""
        wanted = "" if in_console else ("admin.", "facet.", "unlabelled")
        return {key: phrase for key, phrase in self.phrases.items() if key.startswith(wanted)}

    def facet(self, facet: str) -> str:
        return self.phrases.get(f"facet.{facet}", facet)

    def label(self, facet: str, value: str) -> str:
        if not value:
            return self("unlabelled")
        if facet in ("lang", "media_type"):
            return self.phrases.get(f"{facet}.{value}", value)
        renamed = self.tuning.name(facet, value, self.language)
        return renamed or display_name(facet, value, self.language)

    def chip(self, name: str, value: str) -> str:
        """For a filter, as the URL has it."""
        if name in ("since", "until"):
            return f"{self(name)} {value}"
        if name == "filter":
            facet, _, label = value.partition("=")
            if not label or facet.endswith(("<", ">")):
                return value
            name, value = facet, label
        return self("chip", facet=self.facet(name), value=self.label(name, value))


@cache
def _phrases(language: str) -> dict[str, str]:
    names = {f"lang.{code}": texts for code, texts in _read("language_names.json").items()}
    phrases = names | _read("wording.json") | _read("console_wording.json")
    return {key: texts[language] for key, texts in phrases.items()}


def _read(name: str) -> dict[str, dict[str, str]]:
    return json.loads((Path(__file__).parent / "data" / name).read_text("utf-8"))
