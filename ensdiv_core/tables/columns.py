"""Each column's kind, as a recorded decision with its reason."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensdiv_core.messages import Message, paragraph
from ensdiv_core.tables import strings
from ensdiv_core.tables.dates import DateStyle
from ensdiv_core.tables.features import MANY_VALUES
from ensdiv_core.tables.values import MOSTLY, Values

KIND_TITLES = {
    "number": Message("number"),
    "category": Message("category"),
    "date": Message("date"),
    "identifier": Message("identifier"),
    "text": Message("text"),
    "constant": Message("constant"),
    "empty": Message("empty"),
}

_WITH_IDS = "case|client|customer|member|order|passenger|patient|record|row|sample|student|user"
ID_NAME = re.compile(
    rf"(?i:(^|[\W_]|{_WITH_IDS})id$|^id[\W_])|[a-z]I[Dd]$|编号|序号|[单学工账帐卡]号"
)
PERSON_NAME = re.compile(
    r"(?i)^(patient|subject|subj|participant|respondent|volunteer|person|individual|user|customer"
    r"|client|student|speaker|athlete|donor|animal|mouse|rat|mrn|pid|患者|病人|受试者|被试|用户|客户)"
    r"[\W_]*(id|no\.?|nr|number|code|name|#|号)?$"
)
_NUMBER_NAME = re.compile(
    rf"(?i)^unnamed: 0$|({_WITH_IDS}|invoice|serial)[\W_]*(no|nr|num|number)\W*$"
)
_INDEX_NAME = re.compile(r"(?i)^(column 1|index|row|rownames?|no\.?|#)$")
_MANY_IDS = 30
ROWS_TO_LEARN_FROM = 5
"""An id with this many rows for each value, such as a shop's, is a category."""
# Fewer values than this can all differ by chance.
_ENOUGH_TO_JUDGE = 10
_WORDS_IN_A_SENTENCE = 12
_ALL_THE_SAME = Message("Every row has the same value.")


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    """One of `KIND_TITLES`."""
    missing: int
    note: str = ""
    """Why the column is left out, or what was odd in it."""
    is_doubtful: bool = False
    """Its dates can be read day first or month first."""
    is_index: bool = False
    """It holds row numbers, or numbers that serve as ids."""
    unit: str = ""
    """What stands around its numbers, such as %, $ or kg."""
    decimal: str = ""
    """Its decimal mark, if that is not the file's."""
    date_style: DateStyle | None = None

    @property
    def is_feature(self) -> bool:
        return self.is_plain or (self.kind in ("text", "date") and not self.is_doubtful)

    @property
    def is_plain(self) -> bool:
        """Whether it holds numbers or categories, as a label or a model's predictions do."""
        return self.kind in ("number", "category")


def describe(name: str, values: Values, chosen: str | None, may_be_index: bool) -> Column:
    """Give a column's kind with its reason. The user's `chosen` kind holds, if there is one.

    `may_be_index` marks the first column under a header, where a saved index stands.
    """
    series = values.series
    missing = int(pd.isna(series.array).sum())
    reason: str
    if missing == len(series):
        kind = "empty"
        reason = Message("No cell can be used.") if values.note else Message("Every cell is empty.")
    elif chosen:
        kind, reason = chosen, ""
    elif series.dtype.kind == "M":
        kind, reason = _judge_dates(series)
    elif series.dtype.kind in "iuf":
        kind, reason = _judge_numbers(name, series.to_numpy(), may_be_index)
    else:
        kind, reason = _judge_words(name, series.dropna(), missing)
    # Which spellings of a whole text were joined does not matter, since its words are read.
    note = paragraph(reason, "" if kind == "text" else values.note)
    is_index = kind == "identifier" and series.dtype.kind in "iuf"
    how_written = values.unit, values.decimal, values.date_style
    return Column(name, kind, missing, note, values.is_doubtful, is_index, *how_written)


def _judge_dates(dates: pd.Series) -> tuple[str, str]:
    is_constant = len(dates) > 1 and dates.nunique(dropna=False) == 1
    return ("constant", _ALL_THE_SAME) if is_constant else ("date", "")


def _judge_numbers(name: str, numbers: np.ndarray, may_be_index: bool) -> tuple[str, str]:
    # A table of one row is for predicting, and nothing in it is constant.
    if len(numbers) > 1 and (numbers == numbers[0]).all():
        return "constant", _ALL_THE_SAME
    counts_up = len(numbers) >= _ENOUGH_TO_JUDGE and numbers[-1] - numbers[0] == len(numbers) - 1
    if counts_up and (may_be_index or numbers[0] in (0, 1)) and (np.diff(numbers) == 1).all():
        return "identifier", Message("It only numbers the rows.")
    is_named = any(pattern.search(name) for pattern in (ID_NAME, PERSON_NAME, _NUMBER_NAME))
    is_named |= may_be_index and bool(_INDEX_NAME.match(name))
    may_be_id = is_named and not (numbers % 1 > 0).any()
    if may_be_id and len(pd.unique(numbers)) > MOSTLY * len(numbers):
        return "identifier", Message(
            "Its name suggests an id or an index, and its values hardly repeat."
        )
    return "number", ""


def _judge_words(name: str, words: pd.Series, missing: int) -> tuple[str, str]:
    distinct = words.nunique()
    if distinct == 1 < len(words) and not missing:
        return "constant", _ALL_THE_SAME
    # New rows come from the same shops, but from other patients and other groups.
    may_recur = not (PERSON_NAME.match(name) or name.lower().startswith("group"))
    can_be_learned = may_recur and len(words) >= ROWS_TO_LEARN_FROM * distinct
    if distinct > _MANY_IDS and ID_NAME.search(name) and not can_be_learned:
        return "identifier", Message("Its name suggests an id, and it has many different values.")
    mostly_differ = len(words) >= _ENOUGH_TO_JUDGE and distinct > len(words) / 2
    if distinct <= MANY_VALUES and not mostly_differ:
        return "category", ""
    some = strings.sample_of(words)
    hardly_repeat = distinct > MOSTLY * len(words)
    if strings.are_e_mail_addresses(some):
        return "identifier", Message("It holds e-mail addresses.")
    if strings.are_names_of_people(name, some, hardly_repeat):
        return "identifier", Message("It seems to hold people's names.")
    n_tokens = strings.mean_tokens(some)
    if strings.have_words(some) and (mostly_differ or n_tokens >= _WORDS_IN_A_SENTENCE):
        return "text", ""
    if hardly_repeat:
        return "identifier", Message("Its values hardly repeat.")
    return "category", ""
