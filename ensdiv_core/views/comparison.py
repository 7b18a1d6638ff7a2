"""What is shown of a comparison."""

from dataclasses import dataclass

import pandas as pd

from ensdiv_core.compare.design import METHODS
from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.study import STUDY
from ensdiv_core.figures.comparison import methods_chart, sensitivity_chart
from ensdiv_core.figures.style import Chart
from ensdiv_core.mcsbfs.result import SCORES
from ensdiv_core.measures.rates import RATES
from ensdiv_core.wording import comparison as wording

T_TEST = (
    "Differences are judged by the corrected resampled t-test, which allows for folds that share "
    "training rows. It does not allow for testing many methods at once."
)


@dataclass(frozen=True, eq=False)
class ComparisonView:
    """Tables and charts come under their headings. Those that do not apply are left out."""

    found: Comparison
    score: str

    @property
    def headline(self) -> str:
        return wording.headline(self.found, self.score)

    @property
    def design(self) -> str:
        return wording.design(self.found)

    @property
    def notices(self) -> list[str]:
        return wording.notices(self.found)

    def study_notes(self, *tables: str) -> list[str]:
        return [STUDY] if any(self.found.tables[name].study for name in tables) else []

    def means(self) -> dict[str, pd.DataFrame]:
        return {
            "Means and standard deviations over the folds": wording.means(self.found, self.score)
        }

    def differences(self, reference: str | None = None) -> dict[str, pd.DataFrame]:
        """By default against the first method."""
        reference, tables = reference or self.found.design.methods[0], {}
        if not (gaps := wording.differences(self.found, reference, self.score)).empty:
            tables[f"{RATES[self.score][0]} against {METHODS[reference]}"] = gaps
        if len(self.found.tables) > 1:
            tables["Mean ranks over the tables; 1 is best"] = wording.mean_ranks(
                self.found, self.score
            )
        return tables

    def methods_chart(self, table: str) -> dict[str, Chart]:
        return {f"{RATES[self.score][0]} on {table}": methods_chart(self.found, table, self.score)}

    def member_count_charts(self, table: str) -> dict[str, Chart]:
        if self.found.by_member_count.empty:
            return {}
        return {
            f"{title} by member count, on {table}": sensitivity_chart(self.found, table, score)
            for score, title in SCORES.items()
        }
