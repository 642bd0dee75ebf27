"""Writing enrichments into their documents, and never over a change that their application made."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ...core.iterators import batches
from ...core.records import Failed, Skipped
from ...elastic import exact_json
from ...elastic.bulk import BulkOutcome, BulkSender
from ...elastic.connection import Connection
from .documents import ForeignDocument, fetch_again
from .enrichment import KEY, Enrichment, holds_ours, lacks_newer_fields, read_enrichment
from .targets import NO_PIPELINE, Target, Targets

# What a document should hold, given what it holds. None is no enrichment.
Revise = Callable[[ForeignDocument], Enrichment | Skipped | Failed | None]
# Whether a document was written, or else why it was left out.
Result = bool | Skipped | Failed

_ATTEMPTS = 5
_CONFLICT, _GONE = 409, 404
_FETCHED_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class _Job:
    hit: ForeignDocument
    url: str
    revise: Revise
    attempts: int = 0


class EnrichmentWriter:
    """Gives `on_result` one result for each document, by the end of the next `flush`."""

    def __init__(
        self,
        connection: Connection,
        targets: Targets,
        on_result: Callable[[Result], None],
        *,
        before_sending: Callable[[], None] = lambda: None,
    ) -> None:
        self._connection = connection
        self._targets = targets
        self._on_result = on_result
        self._overtaken: list[_Job] = []
        self._sender = BulkSender[_Job](
            connection,
            self._settle,
            params={"pipeline": NO_PIPELINE},
            before_sending=before_sending,
        )

    def write(self, hit: ForeignDocument, revise: Revise) -> None:
        """`revise` is asked again, about the new document, if that changes before the write."""
        self._try(_Job(hit, "", revise))

    def flush(self) -> None:
        self._sender.flush()
        while self._overtaken:
            overtaken, self._overtaken = self._overtaken, []
            for jobs in batches(overtaken, _FETCHED_AT_ONCE):
                hits = fetch_again(self._connection, [job.hit for job in jobs])
                for job, hit in zip(jobs, hits, strict=True):
                    if hit:
                        self._try(replace(job, hit=hit))
                    else:
                        self._on_result(Skipped(job.url, "deleted meanwhile", job.hit.origin))
            self._sender.flush()

    def close(self) -> None:
        self._sender.close()

    def _try(self, job: _Job) -> None:
        hit = job.hit
        wanted = job.revise(hit)
        result = result_of(hit, wanted, self._targets[hit.index])
        if result is True:
            self._send(job, wanted if isinstance(wanted, Enrichment) else None)
        else:
            # Nothing to write after an attempt: that got through, and its answer was lost.
            self._on_result(result or job.attempts > 0)

    def _send(self, job: _Job, enrichment: Enrichment | None) -> None:
        hit = job.hit
        if enrichment:
            self._targets.map_facets(hit.index, enrichment.card.labels)
        url = enrichment.card.url if enrichment else ""
        # Without the source, since a thousand jobs wait for their answers.
        sent = _Job(replace(hit, source={}), url, job.revise, job.attempts + 1)
        self._sender.add(hit.key, self._lines(hit, _json(enrichment)), sent)

    def _lines(self, hit: ForeignDocument, enrichment: dict[str, Any] | None) -> bytes:
        condition = hit.address | {"if_seq_no": hit.seq_no, "if_primary_term": hit.primary_term}
        if self._targets[hit.index].hides_vectors:
            action, body = "update", {"doc": {KEY: _with_nulls(hit, enrichment)}}
        elif enrichment and self._can_merge(hit, enrichment):
            action, body = "update", {"doc": {KEY: enrichment}}
        else:
            theirs = {key: value for key, value in hit.source.items() if key != KEY}
            action, body = "index", theirs | ({KEY: enrichment} if enrichment else {})
        return b"%b\n%b\n" % (exact_json.dumps({action: condition}), exact_json.dumps(body))

    def _can_merge(self, hit: ForeignDocument, enrichment: dict[str, Any]) -> bool:
        """Whether a partial update is exact.

        It cannot take a key out, it reads every decimal number as a double, and only a whole
        write is sure to skip a default pipeline on every server.
        """
        present = hit.source.get(KEY, {})
        return (
            isinstance(present, dict)
            and present.keys() <= enrichment.keys()
            and not self._targets[hit.index].has_default_pipeline
            and not exact_json.holds_digits([v for key, v in hit.source.items() if key != KEY])
        )

    def _settle(self, outcome: BulkOutcome[_Job]) -> None:
        job = outcome.tag
        if outcome.status < 300:
            self._on_result(True)
        elif outcome.status in (_CONFLICT, _GONE) and job.attempts < _ATTEMPTS:
            self._overtaken.append(job)
        elif outcome.status == _CONFLICT:
            reason = f"its application changed it {_ATTEMPTS} times while it was being labelled"
            self._on_result(Failed(job.url, reason, job.hit.origin))
        else:
            reason = f"the server refused it (HTTP {outcome.status}): {outcome.reason}"
            self._on_result(Failed(job.url, reason, job.hit.origin))


def _with_nulls(hit: ForeignDocument, enrichment: dict[str, Any] | None) -> dict[str, Any] | None:
    """A partial update cannot take a key out, but the server indexes a null as no value."""
    present = hit.source.get(KEY)
    return (
        dict.fromkeys(present) | enrichment
        if enrichment and isinstance(present, dict)
        else enrichment
    )


def result_of(
    hit: ForeignDocument, wanted: Enrichment | Skipped | Failed | None, target: Target
) -> Result:
    """What would come of writing, if nothing went wrong."""
    if isinstance(wanted, Skipped | Failed):
        return wanted
    url = wanted.card.url if wanted else ""
    if wanted and hit.source.get(KEY) and not holds_ours(hit):
        return Failed(url, f"it has a field '{KEY}' that enrich did not write", hit.origin)
    differs = _json(wanted) != _json(read_enrichment(hit)) if wanted else holds_ours(hit)
    if target.is_read_only:
        return differs and Failed(url, f"its index, {target.name}, is read-only", hit.origin)
    return differs or (wanted is not None and lacks_newer_fields(hit))


def _json(enrichment: Enrichment | None) -> dict[str, Any] | None:
    return enrichment.to_json() if enrichment else None
