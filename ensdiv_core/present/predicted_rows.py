"""A model's predictions for new rows, as the table that users download."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ensdiv_core.present.reasons.rows import cells_of, reasons
from ensdiv_core.tables.beside import around
from ensdiv_core.tables.new_rows import NewRows
from ensdiv_core.team.reasons.contributions import contributions_of

if TYPE_CHECKING:  # skops is slow to import.
    from ensdiv_core.team_model.file import SavedModel

_MAX_ROWS_AT_ONCE, _MAX_CELLS_AT_ONCE = 50_000, 2_000_000
_MAX_ROWS_WITH_REASONS = 500


def predicted_rows(
    model: "SavedModel", rows: NewRows, start: int = 0, with_reasons: bool = False
) -> Iterator[pd.DataFrame]:
    """Yield the table in chunks, from the row `start`.

    A row has the label and its share of the vote, the cells as typed, and the probabilities.
    """
    max_rows = _MAX_ROWS_WITH_REASONS if with_reasons else _MAX_ROWS_AT_ONCE
    size = np.clip(_MAX_CELLS_AT_ONCE // rows.typed.shape[1], 1, max_rows)
    headings = [_probability_heading(name) for name in model.card.classes]
    for first in range(start, len(rows.X), size):
        chunk = rows.take(slice(first, first + size))
        shares, index = model.shares(chunk.X), chunk.X.index
        labels = model.decide(chunk.X, shares)
        answers = {
            "prediction": np.array(model.card.classes)[labels],
            "vote_share": shares[np.arange(len(labels)), labels].round(4),
        }
        more = pd.DataFrame(model.probabilities(chunk.X, shares).round(6), index, headings)
        if with_reasons:
            contributions = contributions_of(model, chunk.X, labels)
            cells = cells_of(model, chunk.X, chunk.typed_features, contributions, labels)
            more = more.join(reasons(contributions, cells))
        yield around(pd.DataFrame(answers, index), chunk.typed, more)


def ranked(chunks: Iterable[pd.DataFrame], class_name: str) -> pd.DataFrame:
    """Give the predictions with the rows that are most likely to be of this class first."""
    heading = _probability_heading(class_name)
    return pd.concat(chunks).sort_values(heading, ascending=False, kind="stable")


def _probability_heading(class_name: str) -> str:
    return f"probability_{class_name}"
