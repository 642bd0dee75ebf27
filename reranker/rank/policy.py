"""How much genre may count against relevance, for one query."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..query.interpretation import Interpretation
from ..query.options import SearchOptions

# Where every hit has every word, any may be the answer, and genre can choose among them.
INTENT_LIFT = 60.0
BROAD_TERMS = 2
# Where hits have only some of the words, the score says much, and genre only settles near ties.
LOOSE_INTENT_LIFT = 1.1
LOOSE_BREADTH = 0.01


@dataclass(frozen=True, slots=True)
class Policy:
    intent: str | None = None
    lift: float = 1.0  # of a hit that is sure to be of the intent's genre
    diversity: float = 0.0
    breadth: float = 1.0  # 1 for a query of a word or two; near 0 for a precise question
    sort: Literal["relevance", "date", "given"] = "relevance"  # given: by the caller's own sort
    languages: tuple[str, ...] = ()  # of a page's translations, which to show
    # By id, the chance of the intent's genre where that was the model's second choice.
    runners_up: Mapping[str, float] = field(default_factory=dict)

    @property
    def keeps_order(self) -> bool:
        """The candidates come sorted, and stay so."""
        return self.sort != "relevance"


def policy_for(query: Interpretation, options: SearchOptions) -> Policy:
    terms, required = query.selection.terms, query.selection.required
    breadth = BROAD_TERMS / max(len(terms) + len(required), BROAD_TERMS)
    # An intent that the user set is no guess, so it counts in full.
    guessed = query.loose and options.intent == "auto"
    return Policy(
        intent=query.intent,
        lift=LOOSE_INTENT_LIFT if guessed else INTENT_LIFT,
        diversity=options.diversity,
        breadth=LOOSE_BREADTH if query.loose else breadth,
        sort=options.sort,
        languages=tuple(options.prefer_lang.split(",")) if options.prefer_lang else (),
    )
