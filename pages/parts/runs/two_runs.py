"""Two runs side by side."""

from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.charts.style import Chart, as_text, share_axis
from ensdiv_core.present.comparison.figures import methods_chart
from ensdiv_core.present.matching.figures import threshold_chart
from ensdiv_core.present.search.curve_figures import member_count_curve
from ensdiv_core.runs.kinds import comparisons, matchings, searches
from ensdiv_core.runs.overview import settings_table, titles, titles_apart
from ensdiv_core.runs.store import Run
from pages.parts.common import charts, results, runs, text, workspace
from pages.parts.common.choices import Select


@dataclass(frozen=True, kw_only=True)
class _Beside(Select):
    """A choice that belongs to the run that was open when it was made."""

    open_run: str

    @property
    def value(self) -> str:
        return super().value if workspace.get("runs-beside-of") == self.open_run else self.default

    def keep(self, value: str) -> None:
        workspace.change({self.name: value, "runs-beside-of": self.open_run})


def pick(run: Run, listed: Mapping[str, Run]) -> Run | None:
    """Ask which of the listed runs to set beside the open one."""
    others = {key: name for key, name in titles(listed.values()).items() if key != run.id}
    options = {"": Message("Nothing")} | others
    choice = _Beside(
        "runs-beside", Message("Set another run beside it"), "", options, open_run=run.id
    )
    return listed.get(choice.draw(420)) if others else None


def show(first: Run, second: Run) -> None:
    if under_way := [run for run in (first, second) if run.is_active]:
        store = workspace.store()
        # There is room for one progress bar, and the open run comes first.
        runs.wait_for(under_way[0], lambda: [store.run(run.id).n_steps for run in under_way])
    # Two comparisons are drawn by one score, the first one's aim.
    aims = [
        comparisons.Request.of(r).design.settings.aim
        for r in (first, second)
        if r.kind == "comparison"
    ]
    drawn = [_chart(run, aims[0] if aims else "accuracy") for run in (first, second)]
    if len(aims) != 1:
        share_axis([chart for chart in drawn if chart], "x" if aims else "y")
    names, keys = titles_apart(first, second), ("first-run", "second-run")
    for column, chart, title, key in zip(
        st.columns(2, gap="medium"), drawn, names, keys, strict=True
    ):
        with column:
            if chart:
                charts.show(chart, title, key)
            else:
                text.say(tr("“{title}” has no chart to set beside another.", title=title))
    results.show(settings_table([first, second]), "two-runs", height="content")


def _chart(run: Run, score: str) -> Chart | None:
    store = workspace.store()
    if run.kind == "comparison":
        compared = comparisons.load(store, run)
        chart = methods_chart(compared, compared.names[0], score)
        [table] = as_text(compared.names[:1])
        chart.figure.update_layout(legend_title_text=tr("On {table}:", table=table))
        return chart
    if run.kind == "search":
        result = searches.load(store, run.id).result
        return member_count_curve(result.curve, result.size, result.aim) if result else None
    if run.kind != "matching":
        return None
    matching = matchings.load(store, run).matching
    if not (matching and matching.scored.linkage.can_tell_recall):
        return None
    return threshold_chart(matching.scored.by_threshold(), matching.scored.threshold)
