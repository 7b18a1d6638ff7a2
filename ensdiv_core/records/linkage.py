"""The records to match, which of their columns correspond, and what is known of their matches."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.tables.cells import as_typed
from ensdiv_core.tables.columns import ID_NAME
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.task import check_column
from ensdiv_core.words import counted

FEWEST_MATCHES = 10
MOST_RECORDS, MOST_FIELDS = 500_000, 30
_VERDICTS = dict.fromkeys(["1", "true", "yes", "y", "match", "duplicate"], True) | dict.fromkeys(
    ["0", "-1", "false", "no", "n", "non-match", "non_match", "nonmatch", "no match", "distinct"],
    False,
)


@dataclass(frozen=True, eq=False)
class Linkage:
    records: pd.DataFrame
    """The first table's records, then the second's. It has the paired columns, and ids as index."""
    n_first: int
    known: pd.DataFrame
    """Pairs: `left` and `right` as positions in `records`, and `is_match`."""
    is_complete: bool
    """Whether every pair that is not a known match is no match."""

    @property
    def is_one_table(self) -> bool:
        return self.n_first == len(self.records)

    @cached_property
    def digest(self) -> str:
        rows = [
            pd.util.hash_pandas_object(table).to_numpy() for table in (self.records, self.known)
        ]
        about = repr((list(self.records), self.n_first, self.is_complete)).encode()
        return hashlib.sha256(about + np.concatenate(rows).tobytes()).hexdigest()

    @cached_property
    def notices(self) -> list[str]:
        """Fields that are equal for the known matches and for next to nothing else."""
        matches, found = self.known[self.known["is_match"]], []
        for name, values in self.records.items():
            codes = pd.factorize(values)[0]
            equal = (codes[matches["left"]] == codes[matches["right"]]) & (
                codes[matches["left"]] >= 0
            )
            if equal.mean() >= 0.99 and values.nunique() >= values.count() / 4:
                found.append(
                    f"“{name}” is the same in {equal.mean():.0%} of the known matches, and seldom "
                    "otherwise. If it was made from them, that is a leak: leave it out."
                )
        return found

    @property
    def has_non_matches(self) -> bool:
        return not self.known["is_match"].all()

    @property
    def assumes_non_matches(self) -> bool:
        """A list of some matches says nothing of other pairs, so the non-matches are guesses."""
        return not (self.is_complete or self.has_non_matches)

    @property
    def classes(self) -> tuple[str, str]:
        """What to call a pair that is labelled a match, and one that is labelled none."""
        return "match", "non-match (assumed)" if self.assumes_non_matches else "non-match"


def find_ids(a: Table, b: Table | None, known: Table) -> tuple[str, str]:
    """The column of each table that holds most of the ids that `known` names."""
    listed = pd.concat([as_typed(known.frame[name]) for name in known.frame.columns[:3]]).unique()

    def best(table: Table) -> str:
        def merit(name: str) -> tuple[bool, float]:
            """Named as an id first. Then by the ids found, which count double if none repeats."""
            values = as_typed(table.frame[name])
            found = values.drop_duplicates().isin(listed).sum()
            return bool(found and ID_NAME.search(name) and values.is_unique), found * (
                1 + values.is_unique
            )

        return max(table.frame.columns, key=merit)

    return best(a), best(b or a)


def pair_by_name(a: Table, b: Table | None, ids: tuple[str, str]) -> dict[str, str]:
    """Columns of the same name, but for case and punctuation, that do not look like ids."""

    def fields(table: Table, own_id: str) -> dict[str, str]:
        return {
            re.sub(r"[\W_]", "", column.name.lower()) or column.name: column.name
            for column in table.columns
            if column.kind != "empty"
            and not (column.name == own_id or column.is_index or ID_NAME.search(column.name))
        }

    first, second = fields(a, ids[0]), fields(b or a, ids[1])
    return {name: second[key] for key, name in first.items() if key in second}


def make_linkage(
    a: Table,
    b: Table | None,
    known: Table,
    is_complete: bool,
    ids: tuple[str, str] | None = None,
    fields: Mapping[str, str] | None = None,
) -> Linkage:
    """Without `b`, the records of `a` are matched among themselves."""
    ids = ids or find_ids(a, b, known)
    fields = pair_by_name(a, b, ids) if fields is None else fields
    if not 0 < len(fields) <= MOST_FIELDS:
        raise InputError(
            f"{len(fields)} columns are paired, and 1 to {MOST_FIELDS} are needed. "
            "Say which columns of the tables correspond: under Columns, or with --field."
        )
    parts = [_side(a, ids[0], list(fields), "first")]
    if b is not None:
        parts.append(
            _side(b, ids[1], list(fields.values()), "second").set_axis(list(fields), axis=1)
        )
    # A column is compared as numbers or dates only if it is that in both tables.
    for name in fields:
        if len({part[name].dtype.kind.replace("i", "f") for part in parts}) > 1:
            parts = [part.assign(**{name: as_typed(part[name])}) for part in parts]
    pairs = _known_pairs(known, parts[0].index, parts[-1].index)
    pairs["right"] += len(parts[0]) * (b is not None)
    pairs[["left", "right"]] = np.sort(pairs[["left", "right"]], axis=1)
    pairs = pairs[pairs["left"] != pairs["right"]].drop_duplicates(["left", "right"])
    if (count := pairs["is_match"].sum()) < FEWEST_MATCHES:
        raise InputError(
            f"Only {counted(count, 'match is', 'matches are')} known, and learning needs at "
            f"least {FEWEST_MATCHES}. Add more to the list."
        )
    return Linkage(
        pd.concat(parts),
        len(parts[0]),
        pairs.reset_index(drop=True),
        is_complete and pairs["is_match"].all().item(),
    )


def _side(table: Table, own_id: str, fields: list[str], which: str) -> pd.DataFrame:
    for name in (own_id, *fields):
        check_column(table, name)
    if own_id in fields or any(table.column(name).is_index for name in fields):
        raise InputError(
            "An id or a row number cannot be compared, as it may give the matches away."
        )
    if len(table.frame) > MOST_RECORDS:
        raise InputError(f"The {which} table has more than {MOST_RECORDS:,} records. Split it.")
    ids = as_typed(table.frame[own_id])
    if ids.hasnans or not ids.is_unique:
        row = (ids.isna() | ids.duplicated()).idxmax()
        raise InputError(
            f"“{own_id}” cannot be the {which} table's id: row {row + 1:,} is blank or repeats "
            "another. Give each record its own id, and use those in the list of matches."
        )
    return table.frame[fields].set_axis(pd.Index(ids, name="id"))


def _known_pairs(known: Table, first: pd.Index, second: pd.Index) -> pd.DataFrame:
    names = [c.name for c in known.columns if c.kind != "empty"]
    names = (
        names[1:]
        if len(names) > 2 and known.column(names[0]).is_index and not ID_NAME.search(names[0])
        else names
    )
    cells = pd.DataFrame({name: as_typed(known.frame[name]) for name in names})
    if len(names) == 2 and known.decided.header_row and names[0] in first and names[1] in second:
        cells.loc[-1] = names  # Two columns of ids with no header look as if they had one.
    verdicts = {name: cells[name].str.lower().map(_VERDICTS) for name in names}
    label = next(
        (name for name in names if len(names) > 2 and verdicts[name].notna().mean() > 0.5), None
    )
    others = [name for name in names if name != label]
    if len(others) < 2:
        raise InputError("The list of matches needs two columns of ids: one record from each side.")
    if label is None and (unread := [name for name in others[2:] if cells[name].nunique() == 2]):
        raise InputError(
            f"If “{unread[0]}” labels the pairs, write 1 or 0 in it; if not, remove it."
        )
    if label is not None and verdicts[label].hasnans:
        row = verdicts[label].isna().idxmax()
        raise InputError(
            f"Row {row + 1:,} of “{label}” is neither match nor non-match. Write 1 or 0."
        )
    orders = [others[:2], others[1::-1]]
    left, right = max(
        orders, key=lambda o: cells[o[0]].isin(first).sum() + cells[o[1]].isin(second).sum()
    )
    return pd.DataFrame(
        {
            "left": _positions(cells[left], first, "first"),
            "right": _positions(cells[right], second, "first" if second is first else "second"),
            "is_match": True if label is None else verdicts[label].to_numpy(bool),
        }
    )


def _positions(listed: pd.Series, ids: pd.Index, which: str) -> np.ndarray:
    positions = ids.get_indexer(listed)
    if len(unknown := listed[positions < 0]):
        raise InputError(
            f"The {which} table lacks {len(unknown):,} of the ids in “{listed.name}”, such as "
            f"“{unknown.fillna('').iloc[0]}” in row {unknown.index[0] + 1:,}. Check which column "
            "holds the ids, or remove those rows from the list."
        )
    return positions
