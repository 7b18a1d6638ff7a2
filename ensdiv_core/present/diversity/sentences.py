"""A diversity report in words, and one pair of it in detail."""

from dataclasses import dataclass
from string import Template

import numpy as np
import pandas as pd

from ensdiv_core.measures.pairwise import PAIRWISE, Counts
from ensdiv_core.measures.report import MEASURES, DiversityReport, pair_values
from ensdiv_core.messages import Message, joined, paragraph, tr
from ensdiv_core.present.scores import UNDEFINED
from ensdiv_core.words import unused_name

# With fewer rows missed than this, one row more or less can swing Q across its range.
_FEW_ROWS = 10


def shown(value: float) -> str:
    return UNDEFINED if np.isnan(value) else f"{round(value, 3):z.3f}"


def summary(report: DiversityReport) -> Message:
    """Say what the Q and double-fault heatmaps show."""
    q, double_fault = pair_values(report.matrix("q")).dropna(), pair_values(report.matrix("df"))
    both_wrong = Message(
        "On average, both of a pair are wrong on {share:.1%} of the rows.",
        share=double_fault.mean(),
    )
    if q.empty:
        return paragraph(Message("The Q statistic is undefined for every pair."), both_wrong)
    overall = Message("The overall Q statistic is {q}.", q=shown(q.mean()))
    if q.min() == q.max():
        return paragraph(_lead(q.mean()), overall, both_wrong)
    extremes = Message(
        "{most_alike} are the most alike. {least_alike} differ the most, and are both wrong on "
        "{share:.1%} of the rows.",
        most_alike=joined(q.idxmax()),
        least_alike=joined(q.idxmin()),
        share=double_fault[q.idxmin()],
    )
    return paragraph(_lead(q.mean()), overall, extremes)


def _lead(q: float) -> Message:
    if q > 0.7:
        return Message("These classifiers fail largely on the same rows.")
    if q > 0.2:
        return Message("These classifiers fail together more often than by chance.")
    if q > -0.2:
        return Message("These classifiers fail about independently.")
    return Message("These classifiers fail mostly on different rows.")


def caveats(report: DiversityReport) -> list[str]:
    """Say why a value is undefined, or rests on very few rows."""
    notes: list[str] = []
    for name, accuracy in report.accuracy.items():
        if accuracy == 1:
            notes.append(Message("{name} made no errors, so its Q is undefined.", name=name))
        elif accuracy == 0:
            notes.append(Message("{name} is always wrong, so its Q is undefined.", name=name))
    q = pair_values(report.matrix("q"))
    if notes:
        covered = Message(
            "The averages of Q cover the other {n_defined} of {n:# pair|# pairs}.",
            n_defined=q.count(),
            n=len(q),
        )
        notes.append(covered)
    missed = pd.DataFrame(len(report.right) - report.counts.n11, report.names, report.names)
    few_missed = pair_values(missed)[q.notna()].loc[lambda n_rows: n_rows < _FEW_ROWS]
    if not few_missed.empty:
        uncertain = Message(
            "Q for {pair} rests on the {n:# row|# rows} that either of them misses, so it is "
            "uncertain.",
            pair=joined(few_missed.idxmin()),
            n=few_missed.min(),
        )
        n_others = len(few_missed) - 1
        others = Message("The same holds for {n:# more pair|# more pairs}.", n=n_others)
        notes.append(paragraph(uncertain, others if n_others else None))
    return notes


def all_measures(report: DiversityReport) -> pd.DataFrame:
    return pd.DataFrame(
        {
            tr("Measure"): str(measure.title),
            tr("Overall"): report.overall(key),
            tr("More diverse when"): tr("lower") if measure.lower_is_diverse else tr("higher"),
            tr("Meaning"): str(measure.meaning),
        }
        for key, measure in MEASURES.items()
    )


def triangle_table(report: DiversityReport, measure: str) -> pd.DataFrame:
    """Lay a measure out as the tutorial does: the upper triangle, averages, the overall value."""
    matrix = report.matrix(measure)
    average, overall = (unused_name(name, report.names) for name in (tr("Average"), tr("Overall")))
    table = matrix.join(report.averages(measure).rename(average)).map(
        lambda value: str(shown(value))
    )
    table = table.mask(np.tri(*table.shape) > 0, "")
    table.loc[overall] = [""] * len(matrix) + [str(shown(report.overall(measure)))]
    return table.rename_axis(unused_name(tr("Classifier"), report.names))


@dataclass(frozen=True, eq=False)
class Pair:
    first: str
    second: str
    counts: Counts
    both_miss: np.ndarray
    """Positions of the rows that both get wrong."""

    def table(self) -> pd.DataFrame:
        rows, columns = (
            [tr("{name} right", name=name), tr("{name} wrong", name=name)]
            for name in (self.first, self.second)
        )
        return pd.DataFrame(np.reshape(self.counts, (2, 2)), rows, columns)

    def worked_formula(self, key: str) -> str:
        """Write in LaTeX the formula, the same with this pair's counts, and the result."""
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
