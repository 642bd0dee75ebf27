"""The search page's state, all of which is in its URL."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

from ..query.options import FILTER_NAMES, OPTION_NAMES

_KNOWN = frozenset({"q", "ui", *OPTION_NAMES})
_DEFAULTS = frozenset({("view", "groups"), ("sort", "relevance"), ("page", "1")})

Parameter = tuple[str, str]


def filter_for(facet: str, value: str) -> Parameter:
    """The parameter that keeps only the pages with this value."""
    built_in = facet in ("genre", "topic", "site", "lang", "media_type")
    return (facet, value) if built_in else ("filter", f"{facet}={value}")


@dataclass(frozen=True, slots=True)
class PageState:
    """Every change but `at_page` and `keeping` leads back to the first page of results."""

    parameters: tuple[Parameter, ...] = ()

    @classmethod
    def read(cls, parameters: Iterable[Parameter]) -> "PageState":
        """Links pick up parameters of others, and forms send blank ones: both are dropped."""
        kept = (pair for pair in parameters if pair[0] in _KNOWN and pair[1].strip())
        return cls(tuple(dict.fromkeys(pair for pair in kept if pair not in _DEFAULTS)))

    def get(self, name: str) -> str:
        return dict(self.parameters).get(name, "")

    @property
    def filters(self) -> list[Parameter]:
        return [pair for pair in self.parameters if pair[0] in FILTER_NAMES]

    @property
    def query_string(self) -> str:
        return f"?{urlencode(self.parameters)}" if self.parameters else ""

    @property
    def url(self) -> str:
        """Relative, so that the page works under any prefix of a reverse proxy."""
        return f"./{self.query_string}"

    def keeping(self, wanted: Callable[[str, str], bool]) -> "PageState":
        return PageState(tuple(pair for pair in self.parameters if wanted(*pair)))

    def only(self, *names: str) -> "PageState":
        return self.keeping(lambda name, _: name in names)

    def without(self, *names: str) -> "PageState":
        return self.only(*_KNOWN.difference(names, ["page"]))

    def setting(self, name: str, value: str) -> "PageState":
        return PageState.read([*self.without(name).parameters, (name, value)])

    def toggling(self, parameter: Parameter) -> "PageState":
        kept = [pair for pair in self.without().parameters if pair != parameter]
        return PageState(tuple(kept if parameter in self.parameters else [*kept, parameter]))

    def narrowed_to(self, facet: str, value: str) -> "PageState":
        name, text = filter_for(facet, value)
        if name != "filter":
            return self.setting(name, text)
        others = self.keeping(
            lambda key, given: not (key == name and given.startswith(f"{facet}="))
        )
        return others.toggling((name, text))

    def for_another_query(self) -> "PageState":
        """The view and the filters stay. What was said of this query's words does not."""
        return self.without("q", "collapse", "everywhere", "correct", "intent", "semantic")

    def unfiltered(self) -> "PageState":
        return self.without(*FILTER_NAMES)

    def at_page(self, number: int) -> "PageState":
        return self.setting("page", str(number))

    def in_language(self, language: str) -> "PageState":
        others = (pair for pair in self.parameters if pair[0] != "ui")
        return PageState((*others, ("ui", language)))
