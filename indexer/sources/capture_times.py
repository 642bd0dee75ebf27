"""Capture times, from the spellings that crawlers use to one that sorts."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from ..text.dates import parse_date, spreadsheet_time

_ARC_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?\d{0,3}")
_YEAR_FIRST = re.compile(r"\d{4}[-/]")
_LONE_DIGIT = re.compile(r"(?<=[- :])\d(?!\d)")  # a spreadsheet saves 2024/5/1 8:30
_CLOCK = re.compile(
    r"(?P<before>[上下]午)? ?(?<![\d+-])(?P<hour>\d\d?)[:时時](?P<minute>\d\d)"
    r"(?:[:分](?P<second>\d\d))?"
    r"[.\d]* ?(?P<after>[AP](?=\.?M\b))?(?:\.?M\.?)? ?(?:GMT|UTC)?(?P<zone>[+-]\d\d:?\d\d)?"
)
_EARLIEST = datetime(1989, 1, 1, tzinfo=UTC)
_CLOCK_ERROR = timedelta(days=366)


def capture_time(given: object) -> str | None:
    """UTC as 2024-05-01T08:30:00Z, or None for a time at which no page can have been fetched.

    A date in the far future would beat every true capture of its page for good.
    """
    try:
        moment = _parse(given)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError):
        return None
    if not _EARLIEST <= moment <= datetime.now(UTC) + _CLOCK_ERROR:
        return None
    return f"{moment.isoformat()[:19]}Z"


def _parse(given: object) -> datetime:
    text = str(given).strip()
    if re.fullmatch(r"\d{9,10}(?:\.\d+)?|1\d{12}", text):  # Unix time, in seconds or thousandths
        return datetime.fromtimestamp(int(text.partition(".")[0][:10]), UTC)
    if counted := spreadsheet_time(text):
        return counted
    if digits := _ARC_DATE.fullmatch(text):
        text = "{}-{}-{}T{}:{}:{}".format(*digits.groups("00"))
    if _YEAR_FIRST.match(text):
        text = _LONE_DIGIT.sub(r"0\g<0>", text.replace("/", "-"))
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        return _as_people_write(text[:200].upper())


def _as_people_write(text: str) -> datetime:
    """An HTTP date, or a day in any spelling that a page's may have, with its time if given."""
    from email.utils import parsedate_to_datetime

    clock = _CLOCK.search(text)
    half = clock and (clock["before"] or clock["after"])
    if not half:
        with suppress(ValueError):
            return parsedate_to_datetime(text)
    day = parse_date(text) or ""
    if not clock:
        return datetime.fromisoformat(day)
    hour = int(clock["hour"])
    if half:
        hour = hour % 12 + 12 * (half in ("P", "下午"))
    time = f"{hour:02}:{clock['minute']}:{clock['second'] or '00'}{clock['zone'] or ''}"
    return datetime.fromisoformat(f"{day}T{time}")
