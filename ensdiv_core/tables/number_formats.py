"""A workbook's numbers and dates as text, by their cells' number formats."""

import calendar
import re
from datetime import date
from functools import lru_cache

from ensdiv_core.tables.cells import SIGN

BUILT_IN = {
    "9": "0%",
    "10": "0.00%",
    "14": "yyyy-mm-dd",  # Excel shows this one as the reader's country writes dates.
    "15": "d-mmm-yy",
    "16": "d-mmm",
    "17": "mmm-yy",
    **dict.fromkeys(["18", "19", "20", "21", "22", "45", "46", "47"], "h:mm"),
    "31": 'yyyy"年"m"月"d"日"',
    "57": 'yyyy"年"m"月"',
    "56": 'm"月"d"日"',
    "58": 'm"月"d"日"',
}
"""The formats that a workbook names only by a number, as far as they matter here."""

# Quoted text, an escaped sign, a space as wide as a sign, a sign that fills the cell, or a colour.
_DECORATION = re.compile(r'"[^"]*"|\\.|_.|\*.|\[(?![hms]+\])[^\]]*\]')
_DATE_PART = re.compile(rf"{_DECORATION.pattern}|y+|m+|d+", re.IGNORECASE)
# Spaces and fills, escapes and quotes, and all of [$€-407] but its sign.
_NOT_SHOWN = re.compile(r'[_*].|[\\"]|\[\$|-[\w,]+\]')
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def number_as_shown(number: float, form: str, has_commas: bool) -> str:
    """Give the number with all its digits, since a format's rounding is only for the eye.

    `has_commas` says that the sheet's text may have decimal commas. Beside those, 55.125 would
    pass for a whole number, and so becomes 55.1250.
    """
    code = _without_decoration(form)
    if "%" in code:
        return f"{number * 100:.15g}%"
    before, after = _currency(form)
    if before or after:
        return f"{before}{number_as_shown(number, '', has_commas)} {after}".rstrip()
    if number % 1:
        is_ambiguous = has_commas and _LIKE_THOUSANDS.fullmatch(str(number))
        return f"{number}0" if is_ambiguous else str(number)
    digits = code.partition(";")[0]
    return str(int(number)).zfill(0 if digits.strip("0") else len(digits))


@lru_cache(maxsize=1024)
def _currency(form: str) -> tuple[str, str]:
    """Give the currency that a format shows before the digits, and after them. One is always ""."""
    shown = _NOT_SHOWN.sub("", form.partition(";")[0])
    sign = re.search(SIGN, shown.replace("%", ""), re.IGNORECASE)
    if not sign:
        return "", ""
    return ("", sign[0]) if re.search("[0#]", shown[: sign.start()]) else (sign[0], "")


def date_as_shown(day: date, form: str) -> str:
    """Give the date as its format shows it, such as 1-Mar, or in ISO form if that has a time."""
    if not re.fullmatch(r"[^hs]*[ymd][^hs]*", _without_decoration(form).lower()):
        return str(day)
    month, weekday = calendar.month_name[day.month], calendar.day_name[day.weekday()]
    spellings = {
        "y": [f"{day:%y}", f"{day:%y}", str(day.year)],
        "m": [str(day.month), f"{day:%m}", month[:3], month, month[0]],
        "d": [str(day.day), f"{day:%d}", weekday[:3], weekday],
    }

    def shown(match: re.Match[str]) -> str:
        part = match[0]
        if by_length := spellings.get(part[0].lower()):
            return by_length[: len(part)][-1]
        return {'"': part[1:-1], "\\": part[1:]}.get(part[0], "")

    return _DATE_PART.sub(shown, form.partition(";")[0])


def is_date_or_time(form: str) -> bool:
    return bool(re.search("[ymdhs]", _without_decoration(form).lower()))


@lru_cache(maxsize=1024)
def _without_decoration(form: str) -> str:
    return _DECORATION.sub("", form)
