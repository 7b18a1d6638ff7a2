"""What stands around a number in its cell: a currency, a percent sign, a factor or a unit."""

import re
from typing import NamedTuple

from ensdiv_core.tables.cells import SIGN, SIGN_NAMES

PERCENT = "%"
AS_FRACTION = "%/100"
"""The sign of a column that writes 0.9 and 90% for the same value. Both are read as 0.9."""

_CHINESE_FACTORS = {
    **{"万": 1e4, "萬": 1e4, "十万": 1e5, "百万": 1e6, "百萬": 1e6, "千万": 1e7, "千萬": 1e7},
    **{"亿": 1e8, "億": 1e8, "十亿": 1e9, "百亿": 1e10, "千亿": 1e11, "万亿": 1e12},
    **{"만": 1e4, "억": 1e8},
}
_FACTORS = _CHINESE_FACTORS | {
    # Before another character, these start a unit: 千克 is the kilogram.
    **{"百": 1e2, "千": 1e3, "천": 1e3},
    **dict.fromkeys(("thousand", "tsd", "тыс"), 1e3),
    **dict.fromkeys(("lakh", "lakhs"), 1e5),
    **dict.fromkeys(("million", "millions", "mio", "mln", "млн"), 1e6),
    **dict.fromkeys(("crore", "crores", "cr"), 1e7),
    **dict.fromkeys(("billion", "billions", "bn", "mrd", "млрд"), 1e9),
    "trillion": 1e12,
}
LETTER_FACTORS = {"k": 1e3, "w": 1e4, "m": 1e6, "mn": 1e6, "b": 1e9, "t": 1e12}
"""These are also units, such as kelvins and metres, so the rest of the column must tell."""

_SIGN_AT_END = re.compile(rf"(.*?) ?({SIGN})(/.+)?", re.IGNORECASE)
_FACTOR_IN_FRONT = re.compile(
    rf"({'|'.join(sorted(_CHINESE_FACTORS, key=len)[::-1])}|千(?=/)) ?(.+)"
)
_TELLING_CASE = re.compile("m[wvaj]|mpa|[kmgt]b", re.IGNORECASE)


class Unit(NamedTuple):
    sign: str = ""
    """The percent sign, or the name of a currency."""
    factor: float = 1.0
    name: str = ""
    """Such as kg."""

    @classmethod
    def parse(cls, text: str) -> "Unit":
        """Read what follows a number, such as “kg”, “万元” or “k €”, or what `str` wrote."""
        if text == AS_FRACTION:
            return cls(AS_FRACTION)
        sign, text = "", text.strip().removesuffix(".")
        if match := _SIGN_AT_END.fullmatch(text):
            sign, text = SIGN_NAMES.get(match[2].lower(), ""), match[1] + (match[3] or "")
        if factor := _FACTORS.get(text.lower().removesuffix(".")):
            return cls(sign, factor)
        if match := _FACTOR_IN_FRONT.fullmatch(text):
            return cls(sign, _FACTORS[match[1]], match[2])
        return cls(sign, name=text)

    def __str__(self) -> str:
        return f"{self.name} {self.sign}".strip()

    @property
    def is_money(self) -> bool:
        return self.sign not in ("", PERCENT, AS_FRACTION)

    @property
    def key(self) -> str:
        """Give the same text for each spelling of the name, such as day, days and Days."""
        # Letter case tells milli from mega, and bits from bytes.
        spelled = self.name if _TELLING_CASE.fullmatch(self.name) else self.name.lower()
        return spelled.removesuffix("s") if len(spelled) > 2 else spelled
