"""From what a crawler stored for one URL to a page, or the reason that it is none."""

import re
from dataclasses import dataclass, replace

from ...core.records import Failed, Gone, Origin, RawPage, Record, Redirect, Revisit, Skipped
from ...text.decoding import decode_text
from ..documents import Unread, unpacks_past
from ..payloads import CRAWLERS_OWN, may_be_html, not_html, payload_type, why_not_a_page
from ..read_options import past_limit
from .http_bodies import BodyError, plain_body

HEADER_BYTES = 256 * 1024
ROBOTS_HEADER = "x-robots-tag"
BLANK_LINE = re.compile(rb"\n\r{0,2}\n")
_STATUS_LINE = re.compile(rb"\s{0,8}HTTP/?[\d.]*[ \t]+(\d{3})", re.IGNORECASE)
# Logs and look-ups, and Browsertrix's notes on a page, such as urn:pageinfo:https://example.org/.
_CRAWLERS_URL = re.compile(
    r"(?:dns|whois|metadata|filedesc|data|about|blob):|urn:(?:x-wpull|[\w-]+:https?):",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: dict[str, str]
    body_start: int = 0

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")


@dataclass(frozen=True, slots=True)
class CapturedResponse:
    url: str
    captured: str | None
    origin: Origin

    def skipped(self, reason: str) -> Skipped:
        return Skipped(self.url, reason, self.origin)

    def failed(self, reason: str) -> Failed:
        return Failed(self.url, reason, self.origin)

    def with_status(self, status: int) -> Skipped:
        """For an answer that is no page."""
        if 300 <= status < 400:
            return Redirect(self.url, f"a redirect (HTTP {status})", self.origin)
        if status in (404, 410):
            return Gone(self.url, f"HTTP status {status}", self.origin, self.captured)
        return self.skipped(f"HTTP status {status}")

    def without_body(self, response: Response) -> Record | None:
        """The outcome, if the URL and headers decide it alone."""
        if not self.url:
            return self.failed("the record has no URL")
        if _CRAWLERS_URL.match(self.url):
            return self.skipped(CRAWLERS_OWN)
        if response.status == 304:
            return Revisit(self.url, self.captured, self.origin)
        if response.status not in (200, 203):
            return self.with_status(response.status)
        if not may_be_html(response.content_type):
            return self.skipped(not_html(response.content_type))
        return None

    def oversized(self, start: bytes, response: Response, limit: int) -> Record:
        """For a body of which only the start was read: a large download is no failure."""
        is_html = "html" in response.content_type.lower()
        reason = None if is_html else why_not_a_page(start, response.content_type, self.url)
        return self.skipped(reason) if reason else self.failed(past_limit(limit))

    def with_body(self, body: bytes, response: Response, limit: int) -> Record:
        headers = response.headers
        codings = f"{headers.get('transfer-encoding', '')} {headers.get('content-encoding', '')}"
        try:
            body = plain_body(body, codings, limit)
        except BodyError as error:
            if "html" in response.content_type.lower() or codings.strip():
                return self.failed(str(error))
            return self.skipped(not_html(response.content_type))
        kind = payload_type(body, response.content_type, self.url)
        if isinstance(kind, Unread):
            return self.skipped(kind.reason)
        if unpacks_past(body, limit):
            return self.failed(past_limit(limit))
        return replace(self.page(body, response), media_type=kind)

    def page(self, html: bytes | str, response: Response) -> RawPage:
        return RawPage(
            self.url,
            html,
            content_type=response.content_type,
            captured=self.captured,
            origin=self.origin,
            robots=response.headers.get(ROBOTS_HEADER, ""),
        )


def status_code(given: object) -> int:
    """0 if it is none. A table with gaps in that column has been saved with 404.0."""
    found = re.fullmatch(r"([0-9]{3})(?:\.0+)?(?: .*)?", str(given).strip())
    return int(found[1]) if found else 0


def why_not_fetched(method: str) -> str | None:
    """Only GET asks for the page at an address."""
    if (method := method.upper()) in ("GET", ""):
        return None
    return f"the answer to a {method[:20]} request, not the page"


def parse_headers(block: bytes) -> dict[str, str]:
    """Names in lower case. Of a repeated header the last counts, but every robots rule."""
    try:
        text = block.decode()
    except UnicodeDecodeError:
        text = "\n".join(map(decode_text, block.split(b"\n")))
    headers: dict[str, str] = {}
    name = ""
    for line in text.split("\n"):
        if name and line[:1] in (" ", "\t"):
            headers[name] = f"{headers[name][:8192]} {line.strip()}".strip()
        elif ":" in line:
            name, _, value = line.partition(":")
            name = name.strip().lower()
            earlier = headers.get(name, "")[:8192] if name == ROBOTS_HEADER else ""
            headers[name] = f"{earlier}\n{value.strip()}".strip()
    return headers


def parse_response(block: bytes, start: int = 0) -> Response | None:
    """The HTTP head with which a block starts, if it has one."""
    found = None
    # An interim 100 or 103 stands before the true answer.
    while (found is None or found.status < 200) and (line := _STATUS_LINE.match(block, start)):
        blank = BLANK_LINE.search(block, line.end(), start + HEADER_BYTES)
        end = blank.end() if blank else min(len(block), start + HEADER_BYTES)
        if (markup := block.find(b"\n<", line.end(), end)) >= 0:  # no blank line before the body
            end = markup + 1
        found = Response(int(line[1]), parse_headers(block[line.end() : end]), end)
        start = end
    return found
