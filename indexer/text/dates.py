"""A day, however people write it."""

import datetime
import re
import unicodedata
from functools import cache
from pathlib import Path

_FIRST_YEAR = 1900
_YEAR = re.compile(r"(?<!\d)(?:19|20|25)\d\d(?!\d)")
_BUDDHIST_ERA = 543
_WORD = r"([^\s\d.,/|:()\[\]'’-]{2,12})"
# Each is tried at a year, on the few characters after or before it.
_AFTER_YEAR = re.compile(r" ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?:(?!\d)|(?=\d\d:))")
_MONTH_AFTER_YEAR = re.compile(rf"\.?[ /-]{_WORD}\.?[ /-](\d\d?)(?![\d:])")
_MONTH_DAY = re.compile(
    rf"(?<![^\W\d]){_WORD}\.?[ /-]?(\d\d?)(?:st|nd|rd|th)?(?:, ?|[ /-])(?:[\d:]{{8}} (?:\w+ )?)?$"
)
_DAY_MONTH = re.compile(
    rf"(?<![\d:])(\d\d?)(?:st|nd|rd|th|er|o|°|\.)?[ /-]?(?:of |de |d['’])?{_WORD}\.?,?[ /-]?"
    r"(?:del? )?$"
)
_NUMBERS = re.compile(r"(?<![\d.])(\d\d?)([./-]) ?(\d\d?)\2 ?$")
_VIETNAMESE = re.compile(r"(?<!\d)(\d\d?) tháng (\d\d?),? (?:năm )?$")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{4,6}Z?)?")
_BEFORE = 36

_ZEROS = "〇○◯零oO\u041e\u039f0"  # typists take any ring for a zero
_NUMERALS = {numeral: value for value, numeral in enumerate("一二三四五六七八九", 1)}
_NUMERAL = "[一二三四五六七八九十廿卅元]{1,3}"
_ERAS = {"民国": 1911, "民國": 1911, "令和": 2018, "平成": 1988, "昭和": 1925}
_HAN_DATE = re.compile(
    rf"(?:([一二][{_ZEROS}一二三四五六七八九]{{3}}|\d{{4}})"
    rf"|({'|'.join(_ERAS)}) ?(\d{{1,3}}|{_NUMERAL}))"
    rf" ?年 ?(\d\d?|{_NUMERAL}) ?月 ?(\d\d?|{_NUMERAL}) ?[日号號]"
)
_CAPITALS = str.maketrans("壹贰貳叁參肆伍陆陸柒捌玖拾", "一二二三三四五六六七八九十")
_SPACED = re.compile("(?<=[〇○零一二三四五六七八九十]) (?=[〇○零一二三四五六七八九十])")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_TRACE = re.compile(r"\d{4}|年")


def parse_date(text: str, *, day_first: bool = False) -> str | None:
    """The first possible date in a text, as 2024-05-01.

    3/4/2020 is March or April, and is left unknown unless `day_first` says which.
    """
    if not _TRACE.search(text):
        return None
    if compact := _COMPACT.fullmatch(text.strip()):
        return possible_day(*compact.groups())
    text = " ".join(_in_digits(text).lower().split())
    for year in _YEAR.finditer(text):
        if day := _day_at(year, text, day_first):
            return day
    return None


def spreadsheet_time(text: str) -> datetime.datetime | None:
    """A date whose cell lost its format is saved as a count of days: 45413.5 for 1 May 2024."""
    if not re.fullmatch(r"[34][0-9]{4}(?:\.[0-9]+)?", text):
        return None
    return datetime.datetime(1899, 12, 30) + datetime.timedelta(seconds=round(float(text) * 86400))


def possible_day(year: str | int, month: str | int, day: str | int) -> str | None:
    """As 2024-05-01, unless the calendar lacks it or it is too far off to date a page."""
    try:
        date = datetime.date(int(year), int(month), int(day))
    except ValueError:
        return None
    possible = _FIRST_YEAR < date.year <= datetime.date.today().year + 1
    return date.isoformat() if possible else None


def _day_at(found: re.Match[str], text: str, day_first: bool) -> str | None:
    year, before = int(found[0]), text[max(0, found.start() - _BEFORE) : found.start()]
    if re.search("[\u0e00-\u0e7f]", before) and year > 2500:
        year -= _BUDDHIST_ERA
    if after := _AFTER_YEAR.match(text, found.end()):
        return possible_day(year, *after.groups())
    months = _months()
    if (named := _DAY_MONTH.search(before)) and named[2] in months:
        return possible_day(year, months[named[2]], named[1])
    if (named := _MONTH_DAY.search(before)) and named[1] in months:
        return possible_day(year, months[named[1]], named[2])
    if (named := _MONTH_AFTER_YEAR.match(text, found.end())) and named[1] in months:
        return possible_day(year, months[named[1]], named[2])
    if spelt := _VIETNAMESE.search(before):
        return possible_day(year, spelt[2], spelt[1])
    if numbers := _NUMBERS.search(before):
        one, other = int(numbers[1]), int(numbers[3])
        if other > 12:
            return possible_day(year, one, other) if numbers[2] != "." else None
        if day_first or numbers[2] == "." or one > 12 or one == other:
            return possible_day(year, other, one)
    return None


def _in_digits(text: str) -> str:
    """With other scripts' digits, Chinese numerals and eras' years as plain numbers."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text)
    text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    if "年" not in text:
        return text
    return _HAN_DATE.sub(_han_date_in_digits, _SPACED.sub("", text.translate(_CAPITALS)))


def _han_date_in_digits(found: re.Match[str]) -> str:
    year, era, era_year, month, day = found.groups()
    year = _ERAS[era] + _number(era_year) if era else _number(year)
    return f" {year}年{_number(month)}月{_number(day)}日"


def _number(written: str) -> int:
    """Digit by digit, as 二〇一一, or with tens, as 二十五."""
    written = written.replace("廿", "二十").replace("卅", "三十").replace("元", "一")
    tens, ten, units = written.partition("十")
    if ten:
        return 10 * _NUMERALS.get(tens, 1) + _NUMERALS.get(units, 0)
    return int(
        "".join(each if each.isdecimal() else str(_NUMERALS.get(each, 0)) for each in written)
    )


@cache
def _months() -> dict[str, int]:
    """data/months.txt has a line for each month, with its names and their usual short forms."""
    text = (Path(__file__).parent / "data" / "months.txt").read_text(encoding="utf-8")
    lines = unicodedata.normalize("NFKC", text).splitlines()
    return {name: month for month, line in enumerate(lines, 1) for name in line.split()}
