"""What is shown of a comparison."""

from dataclasses import dataclass
from functools import cached_property

from ensdiv_core.compare.results import Comparison
from ensdiv_core.compare.study import STUDY
from ensdiv_core.measures.ranks import Ranking
from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import Message
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.comparison import sentences as wording
from ensdiv_core.present.comparison import tables
from ensdiv_core.present.comparison.critical_difference import critical_difference_diagram
from ensdiv_core.present.comparison.figures import methods_chart, sensitivity_chart
from ensdiv_core.present.comparison.method_paragraph import method_paragraph
from ensdiv_core.present.comparison.sweep_figure import sweep_chart
from ensdiv_core.present.method import MethodParagraph
from ensdiv_core.present.result_table import ResultTable
from ensdiv_core.search.result import SCORES


@dataclass(frozen=True, eq=False)
class ComparisonView:
    """Charts come under their headings. What does not apply is left out."""

    comparison: Comparison
    score: str

    @property
    def headline(self) -> Message:
        return wording.headline(self.comparison, self.score)

    @property
    def design(self) -> Message:
        return wording.design(self.comparison)

    @property
    def notices(self) -> list[Message]:
        return wording.notices(self.comparison)

    @property
    def paragraph(self) -> MethodParagraph:
        return method_paragraph(self.comparison)

    def main_chart(self, table: str) -> tuple[str, Chart]:
        sweep, score = self.comparison.design.sweep, RATES[self.score].title
        if sweep:
            title = Message(
                "{score} on {table}, by {parameter}",
                score=score,
                table=table,
                parameter=sweep.short_name,
            )
            return title, sweep_chart(self.comparison, table, self.score)
        title = Message("{score} on {table}", score=score, table=table)
        return title, methods_chart(self.comparison, table, self.score)

    def chart_notes(self, *names: str) -> list[str]:
        if self.comparison.design.sweep:
            return [wording.BEST_VALUE]
        quotes_the_study = any(len(self.comparison.quoted(name, self.score)) for name in names)
        return [STUDY] if quotes_the_study else []

    def member_count_charts(self, table: str) -> dict[str, Chart]:
        if self.comparison.by_member_count.empty:
            return {}
        charts: dict[str, Chart] = {}
        for score, name in SCORES.items():
            title = Message("{score} by member count, on {table}", score=name, table=table)
            charts[title] = sensitivity_chart(self.comparison, table, score)
        return charts

    def means(self, table: str) -> ResultTable:
        return tables.means(self.comparison, table, self.score)

    def differences(self, table: str, reference: str | None = None) -> tables.VerdictTable:
        """Test each method against `reference`, which by default is the first method."""
        reference = reference or next(iter(self.comparison.design.variants))
        return tables.differences(self.comparison, table, reference, self.score)

    @cached_property
    def _tested(self) -> Ranking | None:
        return self.comparison.tested_ranking(self.score)

    @property
    def friedman(self) -> list[Message]:
        return [wording.friedman(self._tested)] if self._tested else []

    @property
    def too_few_tables(self) -> list[Message]:
        return wording.too_few_tables(self._tested) if self._tested else []

    def diagram(self) -> dict[str, Chart]:
        if not self._tested:
            return {}
        chart = critical_difference_diagram(self._tested, self.comparison.design.titles)
        return {Message("Critical-difference diagram"): chart}

    def by_table(self) -> ResultTable | None:
        ranking = self._tested or self.comparison.ranking(self.score)
        return tables.by_table(self.comparison, ranking, self.score) if ranking else None

    def pairs(self) -> tables.VerdictTable | None:
        return tables.pairs(self.comparison, self._tested) if self._tested else None

    def all_tables(self, reference: str | None = None) -> list[ResultTable]:
        means = [self.means(name) for name in self.comparison.names]
        differences = [self.differences(name, reference) for name in self.comparison.names]
        results = [self.by_table(), self.pairs(), *means, *differences]
        return [table for table in results if table and not table.cells.empty]
