"""What an applied paper prints: the table of five scores, the ROC curves and a confusion matrix."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.metrics import roc_curve

from ensdiv_core.measures.five_scores import FIVE_SCORES
from ensdiv_core.measures.rates import distribution
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.style import (
    CLEAR,
    GREY,
    PAGE_INK,
    SHADES,
    Chart,
    as_text,
    colour_of,
    figure,
    name_axis,
    short,
)
from ensdiv_core.present.decision.sentences import goal_in_words
from ensdiv_core.present.result_table import MISSING, ResultTable, best_in_columns
from ensdiv_core.present.scores import by_class, scope_of_rates
from ensdiv_core.team.score_sheet import RESAMPLES, ScoreSheet
from ensdiv_core.words import unused_name

_HEIGHT, _MAX_CURVES, _MAX_POINTS, _MAX_NUMBERED_CLASSES = 360, 12, 400, 20
_DASHES = ("solid", "dash", "dot", "dashdot")


def _titles(sheet: ScoreSheet) -> list[str]:
    predictions = sheet.chosen.review.predictions
    titles = list(map(predictions.title, predictions.names))
    is_flattered = sheet.chosen.rule is None and sheet.test_file is None
    return [
        *titles,
        unused_name(tr("Team (picked by eye)") if is_flattered else tr("Team"), titles),
    ]


def _with_rows(title: str, sheet: ScoreSheet) -> Message:
    if sheet.test_file:
        return Message("{title}, on the test file", title=title)
    return Message("{title}, on held-out rows", title=title)


def scores_table(sheet: ScoreSheet) -> ResultTable:
    def written(score: float, spread: float) -> str:
        if np.isnan(score):
            return MISSING
        return f"{score:.3f}" if np.isnan(spread) else f"{score:.3f} ± {spread:.3f}"

    headings = {key: str(FIVE_SCORES[key]) for key in sheet.scores}
    cells = {tr("Model"): _titles(sheet)}
    for key, heading in headings.items():
        cells[heading] = list(map(written, sheet.scores[key], sheet.spread[key]))
    ranked = headings.values() if _has_winners(sheet) else ()
    best = best_in_columns(sheet.scores.rename(columns=headings), higher=ranked)
    title = _with_rows(Message("The scores of each model"), sheet)
    return ResultTable(title, pd.DataFrame(cells), best, _scores_note(sheet))


def _has_winners(sheet: ScoreSheet) -> bool:
    """Among models that only guess on the held-out rows, any lead there is luck."""
    return sheet.test_file is not None or sheet.chosen.review.has_skill


def _scores_note(sheet: ScoreSheet) -> Message:
    guessing = Message(
        "Always giving the largest class has an accuracy of {share:.3f}.",
        share=np.bincount(sheet.truth).max() / len(sheet.truth),
    )
    notes = [spread(sheet), fairness(sheet), decisions(sheet), scope_of_rates(sheet.task), guessing]
    if n := sheet.n_parts_lacking_a_class:
        notes.append(
            Message(
                "{n:# part lacks|# parts lack} a class. A score that is undefined there is left "
                "out of its standard deviation.",
                n=n,
            )
        )
    if not sheet.has_probabilities:
        notes.append(Message("There is no AUC, since some models give only labels."))
    if sheet.chosen.review.aside is not None and not sheet.test_file:
        notes.append(Message("The rows that are set aside have no part in this table."))
    is_repeated = sheet.chosen.verdict.basis == "repeated" and not sheet.test_file
    if is_repeated and len(sheet.chosen.review.splits) > len(sheet.parts):
        notes.append(Message("The verdict uses more splits, so its figures can differ a little."))
    bold = Message("The best of each column is in bold, but a small lead may be luck.")
    return paragraph(*notes, bold if _has_winners(sheet) else None)


def spread(sheet: ScoreSheet) -> Message:
    """Say which rows a score comes from, and what follows it."""
    if sheet.test_file:
        return Message(
            "On the test file {file}, each score is counted on {n:# row|# rows}, ± its standard "
            "deviation over {n_resamples} bootstrap resamples.",
            n=len(sheet.truth),
            file=sheet.test_file.name,
            n_resamples=RESAMPLES,
        )
    counted = Message(
        "Each score is counted on {n:# held-out row|# held-out rows} together, ± its standard "
        "deviation over {n_parts:# part|# parts} of them.",
        n=len(sheet.truth),
        n_parts=len(sheet.parts),
    )
    is_mean = sheet.has_probabilities and len(sheet.ranked_parts) > 1
    return paragraph(counted, Message("The AUC is the mean over the parts.") if is_mean else None)


def fairness(sheet: ScoreSheet) -> Message:
    if sheet.test_file:
        return Message("The models were trained and chosen on the table alone.")
    if sheet.chosen.rule is None:
        return Message(
            "The members were picked by eye on these rows, so the team's scores may be a little "
            "too good."
        )
    return Message("For each part, the team was chosen and fitted again on other parts.")


def decisions(sheet: ScoreSheet) -> Message | None:
    """Say how rows get their classes, unless each simply gets its most likely one."""
    if (cut_off := sheet.goal.cut_off) is not None:
        return Message(
            "Every model uses the cut-off of {percent:.3g}%, which was set by hand with the "
            "held-out rows in view.",
            percent=100 * cut_off,
        )
    if not sheet.goal.is_the_aim:
        goal = goal_in_words(sheet.goal, sheet.task, sheet.chosen.review.aim)
        return Message("Every model decides for the same goal, which is “{goal}”.", goal=goal)
    if np.ptp(sheet.chosen.review.scorer.class_weights):
        return Message("Every line uses the aim's cut-off, and not simply the most likely class.")
    return None


def about_the_file(name: str, notices: Sequence[str]) -> list[Message]:
    """Mark a test file's notices, so that they are not taken for the table's."""
    return [Message("{file}: {problem}", file=name, problem=notice) for notice in notices]


def charts(sheet: ScoreSheet) -> dict[str, tuple[str, Chart, str]]:
    """Give each chart between its title and its note, by a key. The ROC curves need an AUC."""
    has_auc = sheet.has_probabilities and sheet.scores["auc"].notna().any()
    curves = {"roc-curves": _roc_chart(sheet)} if has_auc else {}
    return curves | {"confusion": _confusion_chart(sheet)}


def _roc_chart(sheet: ScoreSheet) -> tuple[str, Chart, str]:
    titles, aucs, names = _titles(sheet), sheet.scores["auc"], sheet.chosen.review.predictions.names
    best_first = aucs[:-1].sort_values(ascending=False, kind="stable").index[: _MAX_CURVES - 1]
    lines = {
        at: {"color": colour_of(names[at]), "width": 1.5, "dash": _DASHES[place % len(_DASHES)]}
        for place, at in enumerate(best_first)
    }
    lines[len(names)] = {"color": PAGE_INK, "width": 3}
    x_title, y_title = tr("False positive rate"), tr("True positive rate")
    chance = {"color": GREY, "dash": "dash", "width": 1}
    traces = [go.Scatter(x=[0, 1], y=[0, 1], line=chance, hoverinfo="skip", showlegend=False)]
    numbers = []
    for at, line in lines.items():
        x, y = _roc(sheet, sheet.answers[at].probabilities)
        numbers.append(pd.DataFrame({tr("Model"): titles[at], x_title: x, y_title: y}))
        name = f"{as_text([short(titles[at])])[0]} ({aucs[at]:.3f})"
        rank = 1 if at == len(names) else 2  # The team is drawn last, and listed first.
        traces.append(go.Scatter(x=x.tolist(), y=y.tolist(), name=name, line=line, legendrank=rank))
    rate = {"range": [-0.01, 1.01], "dtick": 0.2, "tickformat": ".1f", "hoverformat": ".3f"}
    chart = figure(
        traces,
        _HEIGHT,
        xaxis={"title": x_title, **rate},
        yaxis={"title": y_title, **rate},
        legend={"orientation": "v", "x": 1, "xanchor": "right", "y": 0.01, "bgcolor": CLEAR},
        margin={"t": 8},
    ).update_traces(mode="lines")
    notes = [Message("Each model's AUC follows its name. The diagonal is guessing.")]
    if len(sheet.ranked_parts) > 1:
        notes.append(Message("A curve is the mean over the parts of the rows."))
    if sheet.task.positive is None:
        notes.append(
            Message("Each class is set against the rest, and the mean over the classes is drawn.")
        )
    if len(best_first) < len(names):
        notes.append(Message("Only the best {n} classifiers are drawn.", n=len(best_first)))
    title = _with_rows(Message("ROC curves"), sheet)
    return title, Chart(chart, pd.concat(numbers, ignore_index=True)), paragraph(*notes)


def _roc(sheet: ScoreSheet, probabilities: np.ndarray) -> np.ndarray:
    """Give the false and the true positive rates of a curve whose area is the table's AUC."""
    by_part = []
    for part in sheet.ranked_parts:
        truth, positive = sheet.truth[part], sheet.task.positive
        classes = np.unique(truth) if positive is None else [positive]
        curves = [roc_curve(truth == k, probabilities[part, k])[:2] for k in classes]
        by_part.append(_mean_curve(curves))
    points = _mean_curve(by_part)
    if points.shape[1] <= _MAX_POINTS:
        return points
    # Even steps along the curve keep its shape, also where it is steep.
    progress = points.mean(axis=0)
    steps = np.linspace(0, progress[-1], _MAX_POINTS)
    return points[:, np.unique(np.searchsorted(progress, steps).clip(max=len(progress) - 1))]


def _mean_curve(curves: Sequence[np.ndarray]) -> np.ndarray:
    """Average the heights. A curve may rise straight up at a corner, so both sides are read."""
    corners = np.unique(np.concatenate([x for x, _ in curves]).round(9))
    around = np.ravel([corners - 1e-9, corners + 1e-9], order="F")
    heights = np.mean([np.interp(around, x, y, left=0) for x, y in curves], axis=0)
    return np.array([corners.repeat(2), heights.round(6)])


def _confusion_chart(sheet: ScoreSheet) -> tuple[str, Chart, str]:
    counts, classes = sheet.confusion, sheet.task.classes
    hover = tr(
        "Rows: {n}, which is {share} of the true class", n="%{customdata:,}", share="%{z:.1%}"
    )
    cells = go.Heatmap(
        z=distribution(counts).tolist(),
        text=[[f"{n:,}" for n in row] for row in counts],
        customdata=counts.tolist(),
        texttemplate="%{text}" if len(classes) <= _MAX_NUMBERED_CLASSES else "",
        textfont={"size": 16 if len(classes) <= 4 else 11, "color": PAGE_INK},
        hovertemplate=f"{hover}<extra></extra>",
        colorscale=SHADES,
        zmin=0,
        zmax=1,
        colorbar={"thickness": 8, "outlinewidth": 0, "tickformat": ".0%"},
        xgap=2,
        ygap=2,
    )
    chart = figure(
        [cells],
        max(_HEIGHT, min(16 * len(classes), 2 * _HEIGHT)),
        xaxis=name_axis(classes, title=tr("Predicted class"), fixedrange=True),
        yaxis=name_axis(classes, title=tr("True class"), autorange="reversed", fixedrange=True),
        margin={"t": 8},
    )
    notes = [Message("A cell counts rows. Its shade is their share of the true class.")]
    if sheet.chosen.combiner.vote == "hard" and sheet.goal.is_the_aim:
        notes.append(Message("A tied vote goes to the class that comes first."))
    title = _with_rows(Message("The team's confusion matrix"), sheet)
    return title, Chart(chart, by_class(counts, classes)), paragraph(*notes)
