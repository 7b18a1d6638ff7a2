"""Which classifiers fail on the same rows?"""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ensdiv_core.measures.pairwise import PAIRWISE
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.diversity import pairs
from ensdiv_core.present.diversity import sentences as wording
from ensdiv_core.present.diversity import tables as diversity_tables
from ensdiv_core.present.diversity.figures import diversity_heatmap
from ensdiv_core.present.diversity.predictions import scope, warnings
from ensdiv_core.present.glossary import explain
from ensdiv_core.present.scores import scope_of_rates
from ensdiv_core.present.team.training import tuned_table
from pages.parts.common import charts, opening, results, text, verdict, widgets, workspace
from pages.parts.diversity import classifiers, errors, pair, pool
from pages.parts.team import team_choice, team_settings

TABS, ONE_PAIR = "diversity-tabs", Message("One pair")
IN_THE_GLOSSARY = {"q": explain("q_statistic"), "df": explain("double_fault")}

task = opening.task_or_offer(tr("Which classifiers fail on the same rows?"))
classifiers.choose()
trained = pool.current(task)
review = team_settings.review(trained, team_settings.spec(trained.predictions))
predictions = review.predictions
names, report = predictions.names, diversity_tables.titled_diversity(predictions)
clicked = [name for name in workspace.get("table-pair", []) if name in names]
selected = (
    (predictions.title(clicked[0]), predictions.title(clicked[1])) if len(clicked) == 2 else None
)


def select(click: charts.Click) -> None:
    row, column = round(click.y), round(click.x)
    if row != column and column < len(names):
        workspace.keep("table-pair", [names[row], names[column]])
        text.open_tab(TABS, ONE_PAIR)


def heatmaps(places: Sequence[DeltaGenerator], *keys: str) -> None:
    for place, key in zip(places, keys, strict=True):
        measure, overall = PAIRWISE[key], wording.shown(report.overall(key))
        with place:
            charts.show(
                diversity_heatmap(report, key, selected),
                tr("{measure}: {value} overall", measure=measure.title, value=overall),
                f"heatmap-{key}",
                help=IN_THE_GLOSSARY.get(key, measure.meaning),
                on_click=select,
                subject=repr(names),
            )


lead, details = pairs.answer(review)
with verdict.card(lead, "plain" if review.has_skill else "worse"):
    text.say(details)
    text.aside(wording.summary(report))
first, *beside = st.columns(3, gap="medium")
with first:
    chart, title = pairs.pair_heatmap(review, selected), pairs.title_of_pairs(review)
    charts.show(chart, title, "heatmap-pairs", explain("own_score"), select, repr(names))
heatmaps(beside, "q", "df")
greys = tr(
    "The grey charts explain why: the fuller the grey, the more alike the pair. Beside each name "
    "there is its accuracy."
)
text.aside(pairs.legend(review), greys, scope(predictions), *predictions.remarks)
text.aside(*task.guard_notices)
text.warn([*task.other_notices, *warnings(predictions), *wording.caveats(report)])


def one_pair() -> None:
    keep = partial(workspace.keep, "table-pair")
    with widgets.tied("table-pair", clicked, keep, report.names, 520) as tie:
        label = tr(
            "Click a cell above or pick two classifiers, to see why the pair is good or poor"
        )
        st.multiselect(
            label,
            names,
            clicked,
            predictions.title,
            max_selections=2,
            select_all=False,
            placeholder=tr("Pick two"),
            **tie,
        )
    if not selected:
        return
    with st.container(key="pair-answer"):
        reason, figures = pairs.why(review, *clicked)
        st.markdown(f"**{text.plain(reason)}** {text.plain(figures)}")
        if st.button(tr("Take this pair to Team"), "pair-to-team", icon=":material/arrow_forward:"):
            team_choice.adopt(clicked)
            st.switch_page("pages/team.py")
    pair.show(wording.pair(report, *selected), predictions, clicked, ["q", "df"])


def each_alone() -> None:
    results.show(diversity_tables.scores(predictions), "classifier-scores")
    text.aside(scope_of_rates(task))
    if tuned := tuned_table(trained.candidates):
        results.with_note(tuned, "tuned-settings")


def more_measures() -> None:
    results.show(diversity_tables.all_measures(report), "diversity-measures")
    heatmaps(st.columns(2, gap="medium"), "disagreement", "correlation")


def triangles() -> None:
    for column, key in zip(st.columns(2, gap="medium"), ("q", "df"), strict=True):
        with column:
            triangle = diversity_tables.triangle(report, key)
            results.show(triangle, f"{key}-triangle", triangle.note)


views: dict[str, Callable[[], object]] = {
    ONE_PAIR: one_pair,
    Message("Error map"): lambda: errors.show(team_choice.only_the_members(review)),
    Message("Each alone"): each_alone,
    Message("Eight more measures"): more_measures,
    Message("Triangle tables"): triangles,
}
text.tabs(TABS, views)
