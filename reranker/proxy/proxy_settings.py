"""What whoever starts the proxy decides."""

from dataclasses import dataclass, field

from ...indexer.classify.labeller import Labeller
from ...indexer.core.fields import Fields
from ..query.options import SearchOptions


@dataclass(frozen=True, slots=True)
class ProxySettings:
    window: int  # how many top hits are reordered, and labelled if they have no labels
    defaults: SearchOptions = field(default_factory=SearchOptions)
    always: bool = False  # searches that do not ask for it are reranked too
    fields: Fields | None = None
    labeller: Labeller = field(default_factory=Labeller)
