"""Admin routes that give labels: to pages, to all results of a search, to a group, by pattern."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from ...indexer.core.errors import InputError, did_you_mean
from ...indexer.core.schemes import canonical_facet
from ...indexer.core.selection import Filters
from ...indexer.core.urls import id_for
from ...indexer.relabel import proposals
from ...indexer.relabel.changes import Change
from ...indexer.relabel.known_labels import KnownLabels
from ...indexer.relabel.ledger import Ledger, read_ledger
from ...indexer.relabel.patterns import PageGroup
from ...indexer.relabel.spreadsheets import labels_file, override_rows
from ...indexer.stores.protocol import Store
from ...indexer.text.queries import within
from .admin_changes import AdminChanges, Basis, ChangeRequest, Outcome, Preview, Text
from .served_index import ServedIndex


class LabelRequest(ChangeRequest):
    labels: dict[Text, Text] = Field(description='Facet to label, such as `{"genre": "news"}`.')
    new: bool = Field(False, description="Accept a facet or label that the index does not have.")


class Decision(LabelRequest):
    seen: int | None = Field(
        None, ge=0, description="As it was listed. If someone has decided since, the answer is 409."
    )

    def basis(self, subjects: list[str]) -> Basis | None:
        facets = [facet.strip().lower() for facet in self.labels]
        return None if self.seen is None else Basis(self.seen, subjects, facets)


class CorrectionRequest(Decision):
    pages: list[Text] = Field(min_length=1, description="URLs or ids.")


class GroupRequest(Decision):
    group: Text = Field(description="Its key.")


class ResultsRequest(LabelRequest):
    query: str = Field(min_length=0, description="As it was searched for.")
    options: dict[str, Any] = Field({}, description="The search's filters and other options.")


class RuleRequest(LabelRequest):
    pattern: Text = Field(description="A URL in which * stands for any text.")


class RuleRemoval(ChangeRequest):
    rules: list[Text | int] = Field(min_length=1, description="Their ids or patterns.")


def _checked(
    store: Store, index: ServedIndex, asked: LabelRequest, ledger: Ledger
) -> dict[str, str]:
    """Nobody reads a program's warnings, so a facet that may be a slip is refused."""
    if not asked.labels:
        raise InputError("No label was given. Give a genre, a topic or another facet's label.")
    known = KnownLabels(store, ledger)
    for facet in () if asked.new else map(canonical_facet, asked.labels):
        if facet not in known.facets and not index.census(by_facet=True).facets.get(facet):
            raise InputError(
                f"Unknown facet '{facet}'. {did_you_mean(facet, known.facets)}"
                f'Use one of: {", ".join(known.facets)}; or send "new": true to make it.'
            )
    return known.checked(asked.labels, new=asked.new)


def label_routes(store: Store, index: ServedIndex, changes: AdminChanges) -> APIRouter:
    router = APIRouter()

    checked = partial(_checked, store, index)

    @router.post("/labels")
    def correct(asked: CorrectionRequest) -> Preview | Outcome:
        """Correct pages' labels. Giving the label that a page has confirms it."""

        def draft(ledger: Ledger) -> Change:
            labels = checked(asked, ledger)
            edits = proposals.named_edits(store, ledger.overrides, asked.pages, labels)
            return Change("set", asked.who, pages=edits)

        return changes.make(asked, draft, asked.basis([id_for(p.strip()) for p in asked.pages]))

    @router.post("/results")
    def correct_results(asked: ResultsRequest) -> Preview | Outcome:
        """Correct every page that a search matches."""

        def draft(ledger: Ledger) -> Change:
            labels, options = checked(asked, ledger), index.options(asked.options)
            if not asked.query.strip() and options.filters == Filters():
                raise InputError("The query is empty. Give some words, or a filter.")
            matched = within(index.search(asked.query, options).searched, options.filters)
            edits = proposals.card_edits(ledger.overrides, store.scan_cards(matched), labels)
            return Change("set", asked.who, note=f"query {asked.query}", pages=edits)

        return changes.make(asked, draft)

    @router.post("/groups")
    def label_group(asked: GroupRequest) -> Preview | Outcome:
        """Label a group of pages built alike, now and in later crawls."""

        def draft(ledger: Ledger) -> Change:
            labels = checked(asked, ledger)
            return proposals.labelling_group(
                store, ledger, asked.group, labels, asked.who, new=True
            )

        return changes.make(asked, draft, asked.basis([PageGroup(asked.group).text]))

    return router


def rule_routes(store: Store, index: ServedIndex, changes: AdminChanges) -> APIRouter:
    router = APIRouter()

    @router.get("/rules")
    def rules() -> dict[str, Any]:
        """As `relabel rule list --json`, with the `note` of the change that last set each."""
        ledger = read_ledger(store)
        notes = {edit.subject: one.note for _, one in ledger.standing() for edit in one.rules}
        listed = ledger.overrides.strongest_first
        return {"rules": [rule.to_json() | {"note": notes[rule.pattern.text]} for rule in listed]}

    @router.post("/rules")
    def add_rule(asked: RuleRequest) -> Preview | Outcome:
        """Label all pages under a URL pattern, now and in later crawls."""

        def draft(ledger: Ledger) -> Change:
            labels = _checked(store, index, asked, ledger)
            return proposals.adding_rule(store, ledger, asked.pattern, labels, asked.who, new=True)

        return changes.make(asked, draft)

    @router.delete("/rules")
    def remove_rules(asked: RuleRemoval) -> Preview | Outcome:
        """Remove rules, those for groups among them."""
        named = list(map(str, asked.rules))
        return changes.make(asked, lambda now: proposals.removing_rules(now, named, asked.who))

    @router.get("/export", response_class=Response)
    def export_labels() -> Response:
        """The corrections and rules, as `relabel export --rules` writes them."""
        rows = override_rows(read_ledger(store).overrides, rules=True)
        return Response(labels_file(rows), media_type="text/csv")

    return router
