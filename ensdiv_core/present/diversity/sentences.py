"""A diversity report in words, and one pair of it in detail."""

from dataclasses import dataclass
from string import Template

import numpy as np
import pandas as pd

from ensdiv_core.measures.pairwise import PAIRWISE, Counts
from ensdiv_core.measures.report import MEASURES, DiversityReport, pair_values
from ensdiv_core.words import counted, unused_name

# With fewer rows missed than this, one row more or less can swing Q across its range.
_FEW_ROWS = 10


def shown(value: float) -> str:
    return "undefined" if np.isnan(value) else f"{round(value, 3) + 0.0:.3f}"


def summary(report: DiversityReport) -> str:
    return " ".join(answer(report))


def answer(report: DiversityReport) -> tuple[str, str]:
    """What the Q and double-fault heatmaps show: in one sentence, and then with figures."""
    q, df = pair_values(report.matrix("q")).dropna(), pair_values(report.matrix("df"))
    both_wrong = f"On average, both of a pair are wrong on {df.mean():.1%} of the rows."
    if q.empty:
        return "The Q statistic is undefined for every pair.", both_wrong
    lead = f"These classifiers fail {_how(q.mean())}."
    overall = f"The overall Q statistic is {shown(q.mean())}."
    if q.min() == q.max():
        return lead, f"{overall} {both_wrong}"
    apart, alike = q.idxmin(), q.idxmax()
    return lead, (
        f"{overall} {' and '.join(alike)} are the most alike. {' and '.join(apart)} differ the "
        f"most, and are both wrong on {df[apart]:.1%} of the rows."
    )


def _how(q: float) -> str:
    if q > 0.7:
        return "largely on the same rows"
    if q > 0.2:
        return "together more often than by chance"
    return "about independently" if q > -0.2 else "mostly on different rows"


def caveats(report: DiversityReport) -> list[str]:
    """Why a value is undefined, or rests on very few rows."""
    notes = [
        f"{name} {'made no errors' if accuracy else 'is always wrong'}, so its Q is undefined."
        for name, accuracy in report.accuracy.items()
        if accuracy in (0, 1)
    ]
    q = pair_values(report.matrix("q"))
    if notes:
        notes.append(f"The averages of Q cover the other {q.count()} of {counted(len(q), 'pair')}.")
    missed = pd.DataFrame(len(report.right) - report.counts.n11, report.names, report.names)
    thin = pair_values(missed)[q.notna()].loc[lambda rows: rows < _FEW_ROWS]
    if not thin.empty:
        others = (
            f" The same holds for {counted(len(thin) - 1, 'more pair')}." if len(thin) > 1 else ""
        )
        notes.append(
            f"Q for {' and '.join(thin.idxmin())} rests on the {counted(thin.min(), 'row')} "
            "that either of them misses, so it is uncertain." + others
        )
    return notes


def all_measures(report: DiversityReport) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": measure.title,
            "Overall": report.overall(key),
            "More diverse when": "lower" if measure.lower_is_diverse else "higher",
            "Meaning": measure.meaning,
        }
        for key, measure in MEASURES.items()
    )


def triangle_table(report: DiversityReport, measure: str) -> pd.DataFrame:
    """The tutorial's layout: the upper triangle, an Average column, then the overall value."""
    matrix = report.matrix(measure)
    average, overall = (unused_name(name, report.names) for name in ("Average", "Overall"))
    table = matrix.join(report.averages(measure).rename(average)).map(shown)
    table = table.mask(np.tri(*table.shape) > 0, "")
    table.loc[overall] = [""] * len(matrix) + [shown(report.overall(measure))]
    return table.rename_axis(unused_name("Classifier", report.names))


@dataclass(frozen=True, eq=False)
class Pair:
    first: str
    second: str
    counts: Counts
    both_miss: np.ndarray
    """Positions of the rows that both get wrong."""

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            np.reshape(self.counts, (2, 2)),
            index=[f"{self.first} right", f"{self.first} wrong"],
            columns=[f"{self.second} right", f"{self.second} wrong"],
        )

    def worked_formula(self, key: str) -> str:
        """LaTeX: the formula, then the same with this pair's counts, then the result."""
        measure, counts = PAIRWISE[key], self.counts._asdict()
        formula = Template(measure.formula)
        symbols = formula.substitute({name: f"N_{{{name[1:]}}}" for name in counts}, n="N")
        numbers = formula.substitute(counts, n=sum(self.counts))
        value = shown(float(measure.compute(self.counts)))
        return (
            rf"\begin{{aligned}} \text{{{measure.title}}} &= {symbols} \\[6pt] "
            rf"&= {numbers} = \text{{{value}}} \end{{aligned}}"
        )


def pair(report: DiversityReport, first: str, second: str) -> Pair:
    i, j = report.names.index(first), report.names.index(second)
    counts = Counts(*(cell[i, j].astype(np.int64) for cell in report.counts))
    return Pair(first, second, counts, np.flatnonzero(~report.right[:, i] & ~report.right[:, j]))
