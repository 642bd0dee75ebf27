"""Drawing up changes. Nothing here writes, so a draft can be shown and dropped."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..core.document import Card
from ..core.errors import InputError, did_you_mean
from ..core.iterators import batches
from ..stores.labelled_index import LabelledIndex
from .affected_pages import cards_in_groups
from .changes import Change, Edit, Labels, storable_text
from .known_labels import KnownLabels
from .ledger import Ledger
from .overrides import Overrides, Rule
from .page_choice import UnknownPageError, named_pages
from .patterns import GROUP_PREFIX, PageGroup, parse_scope


class WantedLabels(NamedTuple):
    """The labels that a page's correction should have."""

    id: str
    url: str
    labels: Labels


def page_edits(
    index: LabelledIndex, overrides: Overrides, wanted: Iterable[WantedLabels]
) -> dict[str, Edit]:
    """By page id, what the corrections lack of the wanted labels. The pages need not be indexed."""
    edits: dict[str, Edit] = {}
    for batch in batches(wanted):
        cards = index.cards([page.id for page in batch])
        edits.update((page.id, _edit(overrides, page, cards.get(page.id))) for page in batch)
    return {page: edit for page, edit in edits.items() if edit.labels}


def named_edits(
    index: LabelledIndex, overrides: Overrides, pages: Sequence[str], labels: Labels
) -> dict[str, Edit]:
    """As `page_edits`, for pages given by URL or id, each of them indexed or corrected."""
    urls = named_pages(index, pages, overrides.corrections)
    return page_edits(index, overrides, (WantedLabels(*page, labels) for page in urls.items()))


def card_edits(overrides: Overrides, cards: Iterable[Card], labels: Labels) -> dict[str, Edit]:
    """As `page_edits`, for pages at hand that are all to have the same labels."""
    edits = (
        (card.id, _edit(overrides, WantedLabels(card.id, card.url, labels), card)) for card in cards
    )
    return {page: edit for page, edit in edits if edit.labels}


def _edit(overrides: Overrides, page: WantedLabels, card: Card | None) -> Edit:
    correction = overrides.corrections.get(page.id)
    corrected = correction.labels if correction else {}
    news = {facet: value for facet, value in page.labels.items() if corrected.get(facet) != value}
    if card is None:
        return Edit(page.url, news, {facet: corrected.get(facet) for facet in news})
    shown = {facet: label.value for facet, label in overrides.apply(card).labels.items()}
    return Edit(card.url, news, {facet: shown.get(facet) for facet in news})


def rule_edits(overrides: Overrides, wanted: Mapping[str, Labels]) -> tuple[Edit, ...]:
    """What the rules lack of the wanted labels, which are by pattern."""
    existing = {rule.pattern.text: rule.labels for rule in overrides.rules}
    edits = []
    for given, labels in wanted.items():
        pattern = parse_scope(given).text
        before = existing.get(pattern, {})
        if news := {facet: value for facet, value in labels.items() if before.get(facet) != value}:
            edits.append(Edit(pattern, news, {facet: before.get(facet) for facet in news}))
    return tuple(edits)


def adding_rule(
    index: LabelledIndex,
    ledger: Ledger,
    pattern: str,
    labels: Mapping[str, str],
    who: str,
    *,
    new: bool = False,
) -> Change:
    """`new` accepts facets and labels that the index has never seen."""
    checked = KnownLabels(index, ledger).checked(labels, new=new)
    return Change("rule add", who, rules=rule_edits(ledger.overrides, {pattern: checked}))


def labelling_group(
    index: LabelledIndex,
    ledger: Ledger,
    key: str,
    labels: Mapping[str, str],
    who: str,
    *,
    new: bool = False,
) -> Change:
    """A rule for a group of pages built alike."""
    group = PageGroup(storable_text(key.strip().removeprefix(GROUP_PREFIX)))
    example = next(cards_in_groups(index, [group.key]), None)
    if example is None:
        raise UnknownPageError(
            f"{index.name} has no group '{key}'. 'genrefacet relabel groups' shows their keys."
        )
    change = adding_rule(index, ledger, group.text, labels, who, new=new)
    return replace(change, note=f"pages like {example.url}")


def removing_rules(ledger: Ledger, rules: Sequence[str], who: str) -> Change:
    named = [_named_rule(ledger.overrides, given) for given in rules]
    wanted = {rule.pattern.text: dict.fromkeys(rule.labels) for rule in named}
    return Change("rule remove", who, rules=rule_edits(ledger.overrides, wanted))


def _named_rule(overrides: Overrides, given: str) -> Rule:
    """The rule with this id or pattern."""
    names = {rule.pattern.text: rule for rule in overrides.rules}
    names |= {str(rule.id): rule for rule in overrides.rules}
    if rule := names.get(given.strip()):
        return rule
    raise InputError(
        f"There is no rule '{given}'. {did_you_mean(given, names)}"
        "'genrefacet relabel rule list' shows their ids and patterns."
    )


def undoing(ledger: Ledger, number: int | None, who: str, *, tuning: bool = False) -> Change:
    """Takes back a change. Undoing an undo makes the change again.

    By default it is the last change of labels in force, or with `tuning` the last of the tuning.
    """
    if number is None:
        alike = (number for number, one in ledger.standing() if bool(one.tuning) == tuning)
        if not (number := max(alike, default=0)):
            kind = "tuning" if tuning else "correction or rule"
            raise InputError(f"There is nothing to undo: no {kind} is in force.")
    if not 1 <= number <= ledger.last:
        raise InputError(
            f"There is no change {number}. 'genrefacet relabel history' shows their numbers."
        )
    change = ledger.change(number)
    target = change.target or number
    if not ledger.change(target).can_be_undone:
        raise InputError(
            f"Change {number} is a {change.action}, which cannot be undone. To go back to "
            "another model, use 'genrefacet relabel predict' with --model or --shipped."
        )
    redo = change.action == "undo"
    if (target in ledger.undone) != redo:
        raise InputError(f"Change {number} is already undone, so nothing was changed.")
    return Change("redo" if redo else "undo", who, target=target)
