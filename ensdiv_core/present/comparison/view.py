"""What is shown of a comparison."""

from dataclasses import dataclass
from functools import cached_property

from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.study import STUDY
from ensdiv_core.measures.ranks import Ranking
from ensdiv_core.measures.rates import RATES
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.comparison import sentences as wording
from ensdiv_core.present.comparison import tables
from ensdiv_core.present.comparison.critical_difference import critical_difference_diagram
from ensdiv_core.present.comparison.figures import methods_chart, sensitivity_chart
from ensdiv_core.present.comparison.method_paragraph import MethodParagraph, method_paragraph
from ensdiv_core.present.comparison.sweep_figure import sweep_chart
from ensdiv_core.present.result_table import ResultTable
from ensdiv_core.search.result import SCORES


@dataclass(frozen=True, eq=False)
class ComparisonView:
    """Charts come under their headings. What does not apply is left out."""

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

    @property
    def paragraph(self) -> MethodParagraph:
        return method_paragraph(self.found)

    def main_chart(self, table: str) -> tuple[str, Chart]:
        sweep, score = self.found.design.sweep, RATES[self.score].title
        if sweep:
            title = f"{score} on {table}, by {sweep.short_name}"
            return title, sweep_chart(self.found, table, self.score)
        return f"{score} on {table}", methods_chart(self.found, table, self.score)

    def chart_notes(self, *names: str) -> list[str]:
        if self.found.design.sweep:
            return [wording.BEST_VALUE]
        return [STUDY] if any(len(self.found.quoted(name, self.score)) for name in names) else []

    def member_count_charts(self, table: str) -> dict[str, Chart]:
        if self.found.by_member_count.empty:
            return {}
        return {
            f"{title} by member count, on {table}": sensitivity_chart(self.found, table, score)
            for score, title in SCORES.items()
        }

    def means(self, table: str) -> ResultTable:
        return tables.means(self.found, table, self.score)

    def differences(self, table: str, reference: str | None = None) -> ResultTable:
        """By default against the first method."""
        reference = reference or next(iter(self.found.design.variants))
        return tables.differences(self.found, table, reference, self.score)

    @cached_property
    def _tested(self) -> Ranking | None:
        return self.found.tested_ranking(self.score)

    @property
    def friedman(self) -> list[str]:
        return [wording.friedman(self._tested)] if self._tested else []

    @property
    def too_few_tables(self) -> list[str]:
        return wording.too_few_tables(self._tested) if self._tested else []

    def diagram(self) -> dict[str, Chart]:
        if not self._tested:
            return {}
        chart = critical_difference_diagram(self._tested, self.found.design.titles)
        return {"Critical-difference diagram": chart}

    def over_tables(self) -> list[ResultTable]:
        ranking = self._tested or self.found.ranking(self.score)
        scores = [tables.by_table(self.found, ranking, self.score)] if ranking else []
        return scores + ([tables.pairs(self.found, self._tested)] if self._tested else [])

    def all_tables(self, reference: str | None = None) -> list[ResultTable]:
        means = [self.means(name) for name in self.found.names]
        differences = [self.differences(name, reference) for name in self.found.names]
        found = [*self.over_tables(), *means, *differences]
        return [table for table in found if not table.cells.empty]
