"""A saved model's scores on labelled rows, and whether it still holds."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.measures.five_scores import FIVE_SCORES
from ensdiv_core.messages import Message, joined, listed, paragraph, quoted, tr
from ensdiv_core.present.charts.style import BLUE, ORANGE, Chart, figure, name_axis
from ensdiv_core.present.decision.sentences import amount
from ensdiv_core.present.result_table import MISSING, ResultTable
from ensdiv_core.present.scores import SCORE_NAMES
from ensdiv_core.tables.date_parts import feature_title
from ensdiv_core.team_model.card import Card
from ensdiv_core.team_model.profiles import Profile
from ensdiv_core.workflows.scoring import LARGE_FALL, Check, Scores, Scoring

TEAM = Message("Team")
_TITLES = FIVE_SCORES | {"cost": Message("Cost per row")}
_NAMES = SCORE_NAMES | {"cost": Message("cost per row")}
_MAX_SHIFTS = 5


def about_model(card: Card) -> Message:
    features = card.schema.features
    about = Message(
        "A model that predicts “{label}” ({classes}) from {n:# feature|# features}: {features}.",
        label=card.schema.label,
        classes=listed(card.classes, 10),
        n=len(features),
        features=listed(features, 10),
    )
    return paragraph(about, card.decision)


def verdict(scoring: Scoring) -> Message:
    """Say in one sentence whether the model still holds."""
    n_rows, n_of_new_classes = scoring.n_rows, sum(scoring.truth.new_classes.values())
    if scoring.verdict == "seen":
        return Message(
            "These rows cannot show whether the model still holds, since {n_seen:,} of the "
            "{n_rows:,} were in its training table.",
            n_seen=scoring.n_seen,
            n_rows=n_rows,
        )
    if scoring.verdict == "unknown":
        return Message(
            "The model does not record what it expected, so nothing says whether it still holds."
        )
    if scoring.verdict == "worse":
        return Message(
            "The model no longer holds: on {n:# new row|# new rows}, it is clearly worse than "
            "expected in {scores}.",
            n=n_rows,
            scores=joined(_NAMES[check.score] for check in scoring.checks if check.has_fallen),
        )
    if "auc" not in scoring.team.values:
        return Message("The rows have too few classes to show whether the model still holds.")
    if scoring.verdict == "unclear":
        return Message(
            "With {n:# new row|# new rows}, there are too few to say whether the model still "
            "holds.",
            n=n_rows,
        )
    if n_of_new_classes:
        return Message(
            "The model still holds for the classes that it knows, but it must be wrong on "
            "{n:# row|# rows} of other classes.",
            n=n_of_new_classes,
        )
    return Message(
        "The model still holds: on {n:# new row|# new rows}, it is not clearly worse than "
        "expected.",
        n=n_rows,
    )


def grounds(scoring: Scoring) -> Message:
    """Give the figures behind the verdict, and what to do."""
    team, expected = scoring.team, {check.score: check for check in scoring.checks}
    shown = [name for name in expected or ("accuracy", "auc") if name in team.values]
    ways_on = {
        "worse": Message("Train it again, on a table that has these rows too."),
        "unclear": Message(
            "No fall is clear, but one of {points:.0f} points is not ruled out. Score more rows.",
            points=100 * LARGE_FALL,
        ),
        "seen": Message("Training rows flatter it, so score rows that it has never seen."),
        "unknown": Message("Compare these scores with those in its report."),
    }
    return paragraph(
        *(_against_expected(name, team, expected.get(name)) for name in shown),
        _total_cost(scoring),
        _against_guessing(scoring),
        ways_on.get(scoring.verdict),
    )


def _against_expected(name: str, team: Scores, check: Check | None) -> Message:
    low, high = (_written(name, bound) for bound in team.intervals[name])
    values = {"name": _NAMES[name], "value": _written(name, team.values[name])}
    if check is None:
        return Message(
            "Its {name} is {value} (95% interval {low} to {high}).", **values, low=low, high=high
        )
    return Message(
        "Its {name} is {value} (95% interval {low} to {high}), where {expected} was expected.",
        **values,
        low=low,
        high=high,
        expected=_written(name, check.expected),
    )


def _total_cost(scoring: Scoring) -> Message | None:
    expected, counts = scoring.card.expected, scoring.team.counts
    if not (expected and expected.costs):
        return None
    of_one_answer = counts.sum(axis=1) @ np.array(expected.costs)
    cost = (counts * expected.costs).sum()
    total = Message(
        "In all, its decisions cost {cost}, against {other_cost} for always predicting “{name}”.",
        cost=amount(cost),
        other_cost=amount(of_one_answer.min()),
        name=scoring.card.classes[of_one_answer.argmin()],
    )
    no_saving = Message("At these costs, the model saves nothing.")
    return paragraph(total, no_saving if cost >= of_one_answer.min() else None)


def _against_guessing(scoring: Scoring) -> Message | None:
    if "auc" not in scoring.team.values:
        return None
    sizes = scoring.team.counts.sum(axis=1)
    guessing = Message(
        "Always predicting “{name}” has an accuracy of {accuracy:.1%} and an AUC of 50%.",
        name=scoring.card.classes[sizes.argmax()],
        accuracy=sizes.max() / sizes.sum(),
    )
    no_skill = Message("On these rows, the model is not clearly better than such guessing.")
    return paragraph(guessing, no_skill if scoring.team.intervals["auc"][0] <= 0.5 else None)


def notices(scoring: Scoring) -> list[Message]:
    """Say which rows are not scored, and what the scores cannot know."""
    said = [*scoring.truth.notices]
    if scoring.n_seen and not scoring.are_seen_scored:
        said.append(
            Message(
                "Rows left out because a training row has the same features: {n:,}.",
                n=scoring.n_seen,
            )
        )
    if scoring.checks and not scoring.has_all_classes:
        said.append(
            Message(
                "The verdict compares only the classes that have rows. The table's expected "
                "scores are those of all classes."
            )
        )
    if scoring.card.training is None:
        said.append(
            Message(
                "An earlier ensdiv saved this model, so it can tell neither its training rows nor "
                "which columns have shifted. Rows that it was trained on score too well."
            )
        )
    return said


def shifted(scoring: Scoring) -> Message | None:
    if scoring.card.training is None:
        return None
    if not scoring.shifts:
        return Message("No column has clearly shifted since the training.")
    names = quoted(feature_title(shift.column) for shift in scoring.shifts)
    return Message(
        "These columns have shifted most: {columns}.", columns=listed(names, _MAX_SHIFTS)
    )


def shifts_table(scoring: Scoring) -> ResultTable:
    assert scoring.card.training is not None
    lines = [
        {
            tr("Column"): feature_title(shift.column),
            tr("Shift"): shift.index,
            tr("Values"): _bin_title(scoring.card.training.profiles[shift.column], shift.bin),
            tr("In training"): f"{shift.share_before:.1%}",
            tr("Now"): f"{shift.share_now:.1%}",
        }
        for shift in scoring.shifts[:_MAX_SHIFTS]
    ]
    note = Message(
        "The shift is the population stability index: 0.1 is notable, and 0.25 is large. Beside "
        "it stand the values that count most for it, with their share of the rows."
    )
    return ResultTable(Message("What has shifted"), pd.DataFrame(lines), note=note, decimals=2)


def _bin_title(profile: Profile, at: int) -> str:
    if at == len(profile.counts) - 1:
        return tr("missing")
    if profile.kind == "category":
        return [*profile.values, tr("rare values"), tr("new values")][at]
    edges = [f"{edge:,.6g}" for edge in profile.edges]
    if not edges:
        return tr("not missing")
    if at in (0, len(edges)):
        span = f"> {edges[-1]}" if at else f"≤ {edges[0]}"
    else:
        span = tr("over {low}, up to {high}", low=edges[at - 1], high=edges[at])
    return tr("characters: {span}", span=span) if profile.kind == "text" else span


def _written(name: str, value: float) -> str:
    return amount(value) if name == "cost" else f"{value:.1%}"


def _everyone(scoring: Scoring) -> dict[str, Scores]:
    return {TEAM: scoring.team} | scoring.members


def _score_names(scoring: Scoring) -> list[str]:
    return list(_TITLES if "cost" in scoring.team.values else FIVE_SCORES)


def scores_table(scoring: Scoring) -> ResultTable:
    """Give a line for each model's new scores and, below it, one for those that it expected."""
    names, lines = _score_names(scoring), []
    for model, scores in _everyone(scoring).items():
        now = {
            name: tr(
                "{value} ({low} to {high})",
                value=_written(name, value),
                low=_written(name, scores.intervals[name][0]).rstrip("%"),
                high=_written(name, scores.intervals[name][1]).rstrip("%"),
            )
            for name, value in scores.values.items()
        }
        lines.append([str(title_of(model)), *(now.get(name, MISSING) for name in names)])
        if before := {name: _written(name, value) for name, value in scores.expected.items()}:
            title = tr("{model}, expected", model=title_of(model))
            lines.append([title, *(before.get(name, MISSING) for name in names)])
    if scoring.positive is None:
        scope = Message("Precision, recall, F1 and AUC are means over the classes.")
    else:
        scope = Message(
            "The positive class is “{name}”.", name=scoring.card.classes[scoring.positive]
        )
    about = Message(
        "The brackets hold 95% intervals. The team decides as it was saved, and a member gives its "
        "most likely class."
    )
    cells = pd.DataFrame(lines, columns=[tr("Model"), *(str(_TITLES[name]) for name in names)])
    title = Message("Scores on {n:# row|# rows}", n=scoring.n_rows)
    return ResultTable(title, cells, note=paragraph(scope, about))


def scores_frame(scoring: Scoring) -> pd.DataFrame:
    """Give the scores as numbers, with a row for the team and for each member."""
    names, lines = _score_names(scoring), {}
    for model, scores in _everyone(scoring).items():
        line = {name: scores.values.get(name, np.nan) for name in names}
        line |= {f"expected_{name}": scores.expected.get(name, np.nan) for name in names}
        for name in names:
            line[f"{name}_low"], line[f"{name}_high"] = scores.intervals.get(name, [np.nan] * 2)
        lines[TEAM.english if scores is scoring.team else model] = line
    return pd.DataFrame.from_dict(lines, "index").rename_axis("model")


def scores_chart(scoring: Scoring) -> Chart:
    """Plot the team's five scores with their intervals, beside those that it expected."""
    team, places = scores_frame(scoring).iloc[0], np.arange(len(FIVE_SCORES))
    now, before, low, high = (
        team[[form.format(name) for name in FIVE_SCORES]].to_numpy()
        for form in ("{}", "expected_{}", "{}_low", "{}_high")
    )
    look = {"mode": "markers", "hovertemplate": "%{x:.1%}"}
    new = go.Scatter(
        x=now,
        y=places - 0.12,
        name=tr("New rows"),
        marker={"color": BLUE, "size": 10},
        error_x={"array": high - now, "arrayminus": now - low, "color": BLUE},
        **look,
    )
    diamond = {"color": ORANGE, "size": 10, "symbol": "diamond"}
    expected = go.Scatter(x=before, y=places + 0.12, name=tr("Expected"), marker=diamond, **look)
    titles = list(map(str, FIVE_SCORES.values()))
    drawn = figure(
        [new, expected] if scoring.team.expected else [new],
        250,
        xaxis={"tickformat": ".0%"},
        yaxis=name_axis(titles, autorange="reversed", fixedrange=True),
    )
    numbers = {tr("New rows"): now, tr("Low"): low, tr("High"): high, tr("Expected"): before}
    return Chart(drawn, pd.DataFrame(numbers, pd.Index(titles, name=tr("Score"))))
