"""Which pair of classifiers is good, and why."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ensdiv_core.measures.report import pair_values
from ensdiv_core.messages import Message, joined, paragraph, tr
from ensdiv_core.present.charts.style import GREY, PAGE_INK, Chart, as_text, figure, name_axis
from ensdiv_core.present.diversity.figures import cell_text, heatmap_height, outline, text_size
from ensdiv_core.present.scores import SCORE_NAMES, score
from ensdiv_core.present.team.advice import NO_MODEL
from ensdiv_core.present.team.sentences import guessing
from ensdiv_core.team.aims import is_loss
from ensdiv_core.team.review import Review
from ensdiv_core.words import unused_name

# Only a gain is bold, on a light page and on a dark one.
_POOR_TO_GOOD = [
    [0, "rgba(230, 159, 0, 0.22)"],
    [0.5, "rgba(139, 145, 154, 0.08)"],
    [0.5001, "rgba(43, 134, 204, 0.2)"],
    [1, "rgba(43, 134, 204, 0.8)"],
]


def pair_heatmap(review: Review, selected: tuple[str, str] | None = None) -> Chart:
    """Colour each pair by how far it is ahead of the best single classifier, or behind it."""
    pairs, aim = review.pair_scores, review.aim
    titles, n = list(map(review.predictions.title, review.predictions.names)), len(pairs.scores)
    scores, gains = pairs.scores.to_numpy(), pairs.gains.to_numpy()
    # One model that is sure and wrong would otherwise make all other losses look small.
    full_loss = np.quantile(-gains[gains < 0], 0.75) if (gains < 0).any() else 1
    shades = (gains / np.where(gains > 0, gains.max(), full_loss)).clip(-1, 1)

    def label(value: float) -> str:
        return cell_text(f"{value:z.3f}" if is_loss(aim) else f"{100 * value:.1f}", n)

    def hover(row: int, column: int) -> str:
        names = joined(as_text(dict.fromkeys([titles[row], titles[column]])))
        return tr("{pair}: {value}", pair=names, value=score(aim, scores[row, column]))

    cells = go.Heatmap(
        z=(shades * review.has_skill).tolist(),
        zmin=-1,
        zmax=1,
        colorscale=_POOR_TO_GOOD,
        showscale=False,
        text=[list(map(label, row)) for row in scores],
        texttemplate="%{text}",
        textfont={"size": text_size(n), "color": PAGE_INK},
        customdata=[[hover(row, column) for column in range(n)] for row in range(n)],
        hovertemplate="%{customdata}<extra></extra>",
        xgap=2,
        ygap=2,
    )
    chart = figure(
        [cells],
        heatmap_height(n),
        xaxis=name_axis(titles, side="top", fixedrange=True),
        yaxis=name_axis(titles, 15, autorange="reversed", fixedrange=True),
    )
    best = review.predictions.names.index(pairs.best_single)
    box = {"x0": best - 0.45, "x1": best + 0.45, "y0": best - 0.45, "y1": best + 0.45}
    chart.add_shape(type="rect", line={"color": GREY, "width": 2, "dash": "dot"}, **box)
    if selected:
        outline(chart, *map(titles.index, selected))
    index = pd.Index(titles, name=unused_name(tr("Classifier"), titles))
    return Chart(chart, pd.DataFrame(scores, index, titles))


def title_of_pairs(review: Review) -> Message:
    if is_loss(review.aim):
        return Message("Each pair's own log loss")
    return Message("Each pair's own {aim}, %", aim=SCORE_NAMES[review.aim])


def legend(review: Review) -> Message:
    colours = Message(
        "Blue pairs beat the best single classifier, which has the dotted frame, and orange ones "
        "fall behind it. The diagonal holds each classifier alone."
    )
    if review.predictions.has_probabilities:
        vote = Message("A pair averages its probabilities, with equal weights.")
    else:
        vote = Message("Where a pair disagrees, the vote goes to the class that comes first.")
    direction = Message("A lower log loss is better.") if is_loss(review.aim) else None
    return paragraph(colours if review.has_skill else None, vote, direction, guessing(review))


def answer(review: Review) -> tuple[Message, Message]:
    """Say in one sentence which pair is best and whether the most diverse is poor, then why."""
    if not review.has_skill:
        return NO_MODEL, Message("So no pair is a good one, however diverse it is.")
    pairs, title = review.pair_scores, review.predictions.title
    best, q = pairs.best_pair, pair_values(review.predictions.diversity.matrix("q")).dropna()
    diverse = q.idxmin() if len(q) else best
    names: dict[str, str] = {
        "best": joined(map(title, best)),
        "diverse": joined(map(title, diverse)),
    }
    is_diverse_poor = diverse != best and pairs.gains.at[diverse] < 0
    if pairs.gains.at[best] <= 0:
        names["single"] = title(pairs.best_single)
        if is_diverse_poor:
            lead = Message(
                "No pair beats {single} alone, and the most diverse, {diverse}, is a poor one.",
                **names,
            )
        else:
            lead = Message("No pair beats {single} alone.", **names)
    elif is_diverse_poor:
        lead = Message(
            "The best pair is {best}, while the most diverse, {diverse}, is a poor one.", **names
        )
    else:
        lead = Message("The best pair is {best}.", **names)
    notes = [_standing(review, best)]
    if is_diverse_poor:
        poor = Message(
            "{diverse} have {score}. A pair must be good as well as different.",
            score=score(review.aim, pairs.scores.at[diverse]),
            **names,
        )
        notes.append(poor)
    if not review.predictions.has_probabilities:
        notes.append(
            Message("Two labels tie whenever they differ, so three members may do better.")
        )
    return lead, paragraph(*notes)


def _standing(review: Review, pair: tuple[str, str]) -> Message:
    pairs, aim, single = review.pair_scores, review.aim, review.pair_scores.best_single
    figures = Message(
        "The own {aim} of {pair} is {score}, against {single_score} for {single} alone and "
        "{guessing} for guessing.",
        aim=SCORE_NAMES[aim],
        pair=joined(map(review.predictions.title, pair)),
        score=score(aim, pairs.scores.at[pair]),
        single_score=score(aim, pairs.scores.at[single, single]),
        single=review.predictions.title(single),
        guessing=score(aim, review.guessing.score),
    )
    return paragraph(figures, Message("Lower is better.") if is_loss(aim) else None)


def why(review: Review, first: str, second: str) -> tuple[Message, Message]:
    """Say whether a pair is good and why, and then give the figures."""
    gains, predictions = review.pair_scores.gains, review.predictions
    weak, strong = sorted([first, second], key=lambda name: gains.at[name, name])
    names = {"strong": predictions.title(strong), "weak": predictions.title(weak)}
    if not review.has_skill:
        reason = NO_MODEL
    elif gains.at[first, second] > 0:
        reason = Message(
            "This is a good pair: {strong} and {weak} make up for each other.", **names
        )
    elif gains.at[first, second] > gains.at[strong, strong]:
        reason = Message(
            "This is a poor pair: {weak} helps {strong}, but the two are too weak.", **names
        )
    else:
        reason = Message(
            "This is a poor pair: {strong} does at least as well without {weak}.", **names
        )
    is_right = pd.DataFrame(predictions.diversity.right, columns=predictions.names)
    counts = Message(
        "{weak} is right on {mended:,} of the rows that {strong} misses, and wrong on {broken:,} "
        "of those that it gets right.",
        mended=(is_right[weak] & ~is_right[strong]).sum(),
        broken=(is_right[strong] & ~is_right[weak]).sum(),
        **names,
    )
    return reason, paragraph(_standing(review, (first, second)), counts)
