"""Each row's reasons, in the words and numbers that its cells hold."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ensdiv_core.messages import quoted, tr, with_commas
from ensdiv_core.present.reasons.sentences import value
from ensdiv_core.tables.date_parts import POSITION, feature_title
from ensdiv_core.team.reasons.contributions import MIN_CONTRIBUTION, N_REASONS
from ensdiv_core.team.reasons.words import key_words

if TYPE_CHECKING:  # skops is slow to import.
    from ensdiv_core.team_model.file import SavedModel


def cells_of(
    model: "SavedModel",
    X: pd.DataFrame,
    typed: pd.DataFrame,
    contributions: pd.DataFrame,
    towards: np.ndarray,
) -> pd.DataFrame:
    """Give the text that stands for each of the `contributions`. Most are just as `typed`.

    A part of a date is its number. A text that speaks for the row's class is its key words.
    """
    cells = typed.reindex(columns=contributions.columns).astype(object).fillna("")
    for name, part in model.card.date_parts.items():
        if name in cells and part.part == POSITION:
            cells[name] = typed[part.column].fillna("")
        elif name in cells:
            cells[name] = ["" if pd.isna(number) else value(number, name) for number in part.of(X)]
    for name in model.card.schema.texts:
        rows = np.flatnonzero(contributions[name] >= MIN_CONTRIBUTION)
        by_row = key_words(model.probabilities, X.iloc[rows], name, towards[rows])
        for row, words in zip(rows, by_row, strict=True):
            if words:
                cells.loc[cells.index[row], name] = str(with_commas(quoted(words)))
    return cells


def with_cell(title: str, cell: str) -> str:
    return f"{title} = {cell}" if cell.strip() else tr("{column} is missing", column=title)


def reasons(contributions: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """Give each row the `cells` that contribute most to its prediction."""
    titles = list(map(feature_title, contributions.columns))
    # Equal contributions then keep the columns' order, whatever the noise in their last digits.
    sizes = contributions.to_numpy().round(9)
    texts = cells[contributions.columns].fillna("").to_numpy(object)
    strongest = np.argsort(-sizes, axis=1, kind="stable")[:, :N_REASONS]
    lines = []
    for row, columns in enumerate(strongest):
        line = [
            _reason(titles[at], texts[row, at], sizes[row, at])
            for at in columns
            if sizes[row, at] >= MIN_CONTRIBUTION
        ]
        line = line or [tr("no single value stands out")]
        lines.append(line + [""] * (N_REASONS - len(line)))
    headings = [f"reason_{number + 1}" for number in range(N_REASONS)]
    return pd.DataFrame(lines, contributions.index, headings)


def _reason(title: str, cell: str, contribution: float) -> str:
    points = 100 * contribution
    return tr("{value} (+{points:.1f} points)", value=with_cell(title, cell), points=points)
