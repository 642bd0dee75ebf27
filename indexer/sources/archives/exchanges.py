"""Pairing a WARC's responses with their requests, which may stand before or after them."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ...core.records import Failed, RawPage, Record, Skipped
from .responses import why_not_fetched
from .segments import Segment

_REACH = 32  # records, either way
_HELD_BYTES = 4 * 1024 * 1024


@dataclass(slots=True)
class Message:
    """A request, which has a method, or an answer, which has an outcome."""

    outcome: Record | None = None
    method: str = ""
    url: str = ""
    date: str | None = None
    id: str = ""
    concurrent: str = ""  # the id of a record of the same exchange
    paired: bool = False

    @property
    def size(self) -> int:
        return len(self.outcome.html or "") if isinstance(self.outcome, RawPage) else 0


def page_fetches(messages: Iterable[Message | Failed]) -> Iterator[Record]:
    """Every outcome in order, with the answers to anything but GET skipped."""
    behind: deque[Message] = deque(maxlen=_REACH)
    ahead: deque[Message] = deque()
    size = 0
    for message in messages:
        ahead.append(Message(message) if isinstance(message, Failed) else message)
        size += ahead[-1].size
        while len(ahead) > _REACH or (len(ahead) > 2 and size > _HELD_BYTES):
            size -= ahead[0].size
            yield from _advance(behind, ahead)
    while ahead:
        yield from _advance(behind, ahead)


def _advance(behind: deque[Message], ahead: deque[Message]) -> Iterator[Record]:
    message = ahead.popleft()
    outcome, message.outcome = message.outcome, None
    if outcome and (request := _request_of(message, behind, ahead)):
        request.paired = True
        if reason := why_not_fetched(request.method):
            outcome = _passed_over(outcome, Skipped(outcome.url, reason, outcome.origin))
    behind.append(message)
    if outcome:
        yield outcome


def _passed_over(outcome: Record, skipped: Skipped) -> Record:
    if isinstance(outcome, Segment):  # its other parts are still to be joined to it
        return replace(outcome, outcome=partial(_whatever_it_holds, skipped))
    return skipped


def _whatever_it_holds(skipped: Skipped, _: object) -> Skipped:
    return skipped


def _request_of(answer: Message, behind: deque[Message], ahead: deque[Message]) -> Message | None:
    nearby = [one for one in (*behind, *ahead) if one.url == answer.url]
    if not nearby:
        return None
    for request in nearby:
        if request.method and _are_linked(request, answer):
            return request
    # Without ids, a request belongs to the answer next to it.
    answers = [one for one in nearby if not one.method]
    for request in (*list(behind)[-1:], *list(ahead)[:1]):
        if request.method and request.url == answer.url and not request.paired:
            is_taken = any(
                _are_linked(request, other) or other.date == request.date != answer.date
                for other in answers
            )
            if not is_taken:
                return request
    return None


def _are_linked(one: Message, other: Message) -> bool:
    return bool(
        (one.concurrent and one.concurrent == other.id)
        or (other.concurrent and other.concurrent == one.id)
    )
