"""Tables as CSV files that are safe to open in a spreadsheet."""

import re

import numpy as np
import pandas as pd

from ensdiv_core.measures.explain import shown
from ensdiv_core.measures.report import DiversityReport
from ensdiv_core.words import unused_name

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_HARMLESS = re.compile(r"[-+]?\d+(\.\d+)?|[-+]+")


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. A named index becomes the first column."""
    safe = frame.map(_defused).rename(index=_defused, columns=_defused)
    index_label = _defused(frame.index.name)
    text = safe.to_csv(index=index_label is not None, index_label=index_label)
    return text.encode("utf-8-sig")


def _defused(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell):
        return f"'{cell}"
    return cell


def triangle_table(report: DiversityReport, measure: str) -> pd.DataFrame:
    """The tutorial's layout: the upper triangle, an Average column, then the overall value."""
    matrix = report.matrix(measure)
    average, overall = (unused_name(name, report.names) for name in ("Average", "Overall"))
    table = matrix.join(report.averages(measure).rename(average)).map(shown)
    table = table.mask(np.tri(*table.shape) > 0, "")
    table.loc[overall] = [""] * len(matrix) + [shown(report.overall(measure))]
    return table.rename_axis(unused_name("Classifier", report.names))
