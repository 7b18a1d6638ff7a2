"""The records to match, which of their columns correspond, and what is known of their matches."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message
from ensdiv_core.records.answers import Answers
from ensdiv_core.records.clusters import clusters
from ensdiv_core.records.columns import ids_of, row_ids
from ensdiv_core.records.keys import ends_of, is_among
from ensdiv_core.records.known import FIRST_TABLE, SECOND_TABLE, known_pairs
from ensdiv_core.records.stray_fields import StrayFields, stray_fields
from ensdiv_core.records.texts import is_quantity
from ensdiv_core.tables.beside import beside
from ensdiv_core.tables.cells import is_missing_number
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.task import check_column

CLASSES = "match", "non-match"
MATCH, NON_MATCH, UNKNOWN = 0, 1, -1
"""A pair's label: a position in `CLASSES`, as in any task."""
MIN_MATCHES = 10
"""Fewer known matches than this give no score, and train no model but the committee."""
MAX_RECORDS, MAX_FIELDS = 500_000, 30
# Such digits are a code, which would not come back from a number: 02134, +1555…, or a long id.
_CODE = r"\+\d{6}|0\d|\d{16}"


@dataclass(frozen=True, eq=False)
class Linkage:
    records: pd.DataFrame
    """The first table's records, then the second's. It has the paired columns, and ids as index."""
    typed: tuple[pd.DataFrame, ...]
    """Each table as typed, with ids as index. Paired columns come first, named as in `records`."""
    known: pd.DataFrame
    """Pairs: `left` and `right` as positions in `records`, and `is_match`."""
    is_complete: bool
    """Whether every pair that is not a known match is no match."""
    second_names: Mapping[str, str]
    """What the second table calls the paired columns."""

    @property
    def n_first(self) -> int:
        return len(self.typed[0])

    @property
    def is_one_table(self) -> bool:
        return len(self.typed) == 1

    def text_of(self, field: str) -> pd.Series:
        """Give what is compared as text. For numbers and dates, that is how they were typed."""
        if not is_quantity(self.records[field]):
            return self.records[field]
        cells = pd.concat(table[field] for table in self.typed)
        return cells.mask(is_missing_number(cells))

    @cached_property
    def n_different(self) -> int:
        """Count the records that differ in the paired columns."""
        return len(self.records.drop_duplicates())

    @cached_property
    def stray_fields(self) -> StrayFields | None:
        """A complete list is there to be scored against, so it has no say in them."""
        known = self.known[:0] if self.is_complete else self.known
        return stray_fields(self.records, self.n_first, known)

    @property
    def undecided_fields(self) -> StrayFields | None:
        """Give the stray fields, unless the list says that they tell things apart."""
        strays = self.stray_fields
        return strays if strays and strays.can_match is not False else None

    @cached_property
    def digest(self) -> str:
        tables = self.records, self.known, *self.typed
        rows = [pd.util.hash_pandas_object(table).to_numpy() for table in tables]
        about = repr((list(self.records), self.n_first, self.is_complete, *map(list, self.typed)))
        return hashlib.sha256(about.encode() + np.concatenate(rows).tobytes()).hexdigest()

    @cached_property
    def digest_of_tables(self) -> str:
        """A digest of the cells alone. It stays the same whichever columns are ids or compared."""
        digests = []
        for table in self.typed:
            columns = [table.index, row_ids(len(table)), *(cells for _, cells in table.items())]
            hashes = (pd.util.hash_array(cells.fillna("").to_numpy(object)) for cells in columns)
            digests.append(sorted({hashlib.sha256(each.tobytes()).hexdigest() for each in hashes}))
        return hashlib.sha256(repr(digests).encode()).hexdigest()[:32]

    def with_answers(self, answers: Answers) -> "Linkage":
        """Add answers to what is known. They take the place of what the list says."""
        given = _known([(*a.ends, a.is_match) for a in answers if a.is_match is not None])
        known = pd.concat([self.known, given]).drop_duplicates(["left", "right"], keep="last")
        return replace(self, known=known.reset_index(drop=True))

    def labels_of(self, ends: np.ndarray) -> np.ndarray:
        """Label pairs of records. If A matches B and B matches C, A matches C unless denied."""
        left, right = self.cluster[ends].T
        is_denied = is_among(ends, self.non_matches)
        otherwise = NON_MATCH if self.is_complete else UNKNOWN
        return np.select([is_denied, left == right], [NON_MATCH, MATCH], otherwise)

    @cached_property
    def matches(self) -> np.ndarray:
        """Give the listed matches, as positions of records, in the shape (pairs, 2)."""
        return ends_of(self.known[self.known["is_match"]])

    @cached_property
    def non_matches(self) -> np.ndarray:
        """Give the listed non-matches, in the same form as `matches`."""
        return ends_of(self.known[~self.known["is_match"]])

    @cached_property
    def cluster(self) -> np.ndarray:
        """Give each record a number that it shares with all that listed matches link it to."""
        return clusters(self.matches, len(self.records))

    @property
    def linked_non_matches(self) -> np.ndarray:
        """Give the listed non-matches whose records a chain of listed matches links even so."""
        left, right = self.cluster[self.non_matches].T
        return self.non_matches[left == right]

    @property
    def telling_fields(self) -> list[str]:
        """Name the fields that are equal in nearly all listed matches, and seldom otherwise."""
        if not self.can_tell_recall:
            return []
        names = []
        for name, values in self.records.items():
            left, right = pd.factorize(values)[0][self.matches].T
            is_equal = (left == right) & (left >= 0)
            # Few records share a value, so two that match are not equal by chance.
            is_varied = values.nunique() >= values.count() / 4
            if is_equal.mean() >= 0.99 and is_varied:
                names.append(name)
        return names

    @property
    def can_tell_recall(self) -> bool:
        return len(self.matches) >= MIN_MATCHES

    @property
    def can_tell_precision(self) -> bool:
        return self.can_tell_recall and (self.is_complete or len(self.non_matches) >= MIN_MATCHES)


def _known(rows: list[tuple[int, int, bool | None]]) -> pd.DataFrame:
    types = {"left": "int64", "right": "int64", "is_match": "bool"}
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def make_linkage(
    a: Table,
    b: Table | None,
    lists: Sequence[Table],
    is_complete: bool,
    ids: tuple[str, str],
    fields: Mapping[str, str],
) -> Linkage:
    """Check the tables and the lists, and join them. Without `b`, `a` is matched with itself."""
    if not 0 < len(fields) <= MAX_FIELDS:
        raise InputError(
            "{n} columns are paired, and 1 to {limit} are needed. Say which columns to "
            "compare: under Columns, or with --field. Those named like ids are left out unless you "
            "pick them.",
            n=len(fields),
            limit=MAX_FIELDS,
        )
    sides = [(a, list(fields))] + ([(b, list(fields.values()))] if b is not None else [])
    titles = FIRST_TABLE, SECOND_TABLE
    typed = tuple(
        _as_typed(table, own_id, own_fields, list(fields), title)
        for (table, own_fields), own_id, title in zip(sides, ids, titles, strict=False)
    )
    records = pd.DataFrame(
        {
            name: _values([(table, own_fields[at]) for table, own_fields in sides])
            for at, name in enumerate(fields)
        }
    ).set_axis(pd.Index(np.concatenate([table.index for table in typed]), "str", name="id"))
    paired = [table[list(fields)] for table in typed]
    pairs = pd.concat([_known([]), *(known_pairs(known, paired[0], paired[-1]) for known in lists)])
    if b is not None:
        pairs["right"] += len(typed[0])
    pairs[["left", "right"]] = np.sort(pairs[["left", "right"]], axis=1)
    pairs = pairs[pairs["left"] != pairs["right"]]
    _check_agreement(pairs, records.index)
    pairs = pairs.drop_duplicates(["left", "right"])
    if is_complete and (count := pairs["is_match"].sum()) < MIN_MATCHES:
        raise InputError(
            "Only {n:# match is|# matches are} known, and learning from a complete list needs at "
            "least {minimum}. Choose “Only some”, or leave out --complete.",
            n=count,
            minimum=MIN_MATCHES,
        )
    return Linkage(records, typed, pairs.reset_index(drop=True), is_complete, dict(fields))


def _check_agreement(pairs: pd.DataFrame, ids: pd.Index) -> None:
    """Refuse a list that gives one pair as both a match and a non-match."""
    numbered = pairs.assign(row=pairs.index + 1)
    both = numbered[pairs["is_match"]].merge(
        numbered[~pairs["is_match"]], on=["left", "right"], suffixes=("_of_match", "_of_non_match")
    )
    if len(both):
        conflict = both.iloc[0]
        raise InputError(
            "The list gives “{first}” and “{second}” as a match in row {match_row:,}, and as a "
            "non-match in row {non_match_row:,}. Remove the row that is wrong.",
            first=ids[conflict["left"]],
            second=ids[conflict["right"]],
            match_row=conflict["row_of_match"],
            non_match_row=conflict["row_of_non_match"],
        )


def _as_typed(
    table: Table, own_id: str, fields: list[str], names: list[str], table_title: Message
) -> pd.DataFrame:
    """Make one table of `Linkage.typed`, in which `fields` are called by `names`."""
    for name in fields:
        check_column(table, name)
    if own_id in fields or any(table.column(name).is_index for name in fields):
        raise InputError(
            "An id or a row number cannot be compared, because it may leak which records "
            "match. Pick other columns."
        )
    if len(table.frame) > MAX_RECORDS:
        raise InputError(
            "The {table} has more than {limit:,} records. Split it.",
            table=table_title,
            limit=MAX_RECORDS,
        )
    typed_ids = ids_of(table, own_id)
    ids = typed_ids.str.strip().fillna("")
    if (is_unusable := (ids == "") | ids.duplicated()).any():
        raise InputError(
            "“{column}” cannot be the {table}'s id: row {row:,} is blank or repeats another. "
            "Give each record its own id, or pick another column.",
            column=own_id,
            table=table_title,
            row=is_unusable.idxmax() + 1,
        )
    paired = table.typed[fields].set_axis(names, axis=1)
    others = table.typed.drop(columns=[own_id, *fields], errors="ignore")
    return beside(paired, others).set_axis(pd.Index(typed_ids, name="id"))


def _values(columns: list[tuple[Table, str]]) -> pd.Series:
    """Join a field's columns. They stay numbers or dates only if they are that in both tables."""
    kinds = {_kind(table, name) for table, name in columns}
    if kinds in ({"number"}, {"date"}):
        return pd.concat([table.frame[name] for table, name in columns], ignore_index=True)
    return pd.concat([_text(table, name) for table, name in columns], ignore_index=True)


def _kind(table: Table, name: str) -> str:
    values, cells = table.frame[name], table.typed[name].str.strip()
    if values.dtype.kind not in "iuf":
        return "date" if values.dtype.kind == "M" else "text"
    # Digits that were not read as a number are a code too, such as a phone number with dashes.
    is_code = cells.str.match(_CODE) | (values.isna() & cells.str.contains(r"\d"))
    return "text" if is_code.any() else "number"


def _text(table: Table, name: str) -> pd.Series:
    values, cells = table.frame[name], table.typed[name].str.strip()
    return cells.mask(is_missing_number(cells)) if is_quantity(values) else values
