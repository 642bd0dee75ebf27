"""Whether a query's spelling is worth a look. This test is all that most queries pay."""

from ....indexer.core.selection import Selection
from ....indexer.text.folding import has_han

_FEW = 10  # matches
_SHORT = 4  # letters; mon and part are on many pages, and start many longer words


def is_doubtful(selection: Selection, total: int) -> bool:
    """`total` is how many pages match it as typed."""
    words = [word for term in selection.terms if term.weight == 1 for word in term.words]
    if not total or not words:
        return bool(words)
    han = [word for word in words if has_han(word)]
    if selection.minimum < len(selection.terms):
        return len(han) < len(words)  # a sentence matches even if one of its words is on no page
    # Half a word may be a word, and so may the parts of a miswritten Chinese one.
    last = words[-1]
    may_go_on = len(last) <= _SHORT and last.isalpha() and not has_han(last)
    return len(words) > 1 and (total <= _FEW or may_go_on or any(len(word) == 1 for word in han))
