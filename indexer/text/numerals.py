"""Whole numbers below 亿 in Chinese numerals and in digits. 万 and 亿 may also follow digits."""

import re

NUMERALS = "〇零一二两三四五六七八九十百千"

_DIGITS = "零一二三四五六七八九"
_VALUES = {numeral: value for value, numeral in enumerate(_DIGITS)} | {"〇": 0, "两": 2}
_MYRIAD = 10_000
_PLACES = {"千": 1000, "百": 100, "十": 10, "": 1}
_WITH_PLACES = r"(?:[^十百千]千)?(?:[^十百千]百)?(?:零?[^十百千]?十)?[零〇]?[^十百千]?"


def in_digits(numerals: str) -> str | None:
    """四十三 is 43 and 二〇二四 is 2024. None for what is no number, as 百 or 一一 are not."""
    if all(numeral in _VALUES for numeral in numerals):
        digits = "".join(str(_VALUES[numeral]) for numeral in numerals)
        return None if len(digits) == 2 else digits
    if not re.fullmatch(_WITH_PLACES, numerals):
        return None
    parts = re.findall("([^十百千零〇]?)([十百千]?)", numerals)
    return str(
        sum(_VALUES.get(digit, 1) * _PLACES[place] for digit, place in parts if digit + place)
    )


def myriads_in_digits(written: str) -> str | None:
    """三万, 3万 and 2.5万 are 30000 and 25000, and 一万五千 is 15000."""
    high, _, low = written.partition("万")
    high = high if high.isascii() else in_digits(high)
    low = in_digits(low.lstrip("零")) if low else "0"
    if not (high and low) or re.search("万[^十百千]$", written):  # 一万五 is not 10005
        return None
    return str(round(float(high) * _MYRIAD) + int(low))


def in_numerals(digits: str) -> list[str]:
    """The ways in which the number is written."""
    if len(digits) > 4:
        return _in_myriads(int(digits)) if re.fullmatch(r"[1-9]\d{2,5}00", digits) else []
    by_digit = "".join(_DIGITS[int(digit)] for digit in digits)
    if len(digits) == 1:
        return [by_digit, "两"] if digits == "2" else [by_digit]
    places = list(_PLACES)[-len(digits) :]
    written = "".join(n if n == "零" else n + at for n, at in zip(by_digit, places, strict=True))
    written = re.sub("^一十", "十", re.sub("零+", "零", written).strip("零"))
    spellings = [written, re.sub("^二(?=[百千])", "两", written)]
    if len(digits) > 2:
        spellings += [by_digit, by_digit.replace("零", "〇")]
    return list(dict.fromkeys(filter(None, spellings)))


def _in_myriads(number: int) -> list[str]:
    high, low = divmod(number, _MYRIAD)
    rest = "零" * (low < 1000) + in_numerals(str(low))[0] if low else ""
    return [f"{number / _MYRIAD:g}万", *(f"{each}万{rest}" for each in in_numerals(str(high))[:2])]
