"""Why a saved model gives one row its answer."""

from dataclasses import dataclass

import pandas as pd
from sklearn import config_context

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.reasons.figures import contribution_chart
from ensdiv_core.present.reasons.rows import cells_of
from ensdiv_core.team.reasons.contributions import contributions_of
from ensdiv_core.team_model.file import SavedModel


@dataclass(frozen=True, eq=False)
class RowReasons:
    sentence: Message
    opinions: pd.DataFrame
    contributions: Chart


def explain_row(model: SavedModel, X: pd.DataFrame, typed: pd.Series) -> RowReasons:
    """Explain the one row of `X`. `typed` has its cells by the model's names for them."""
    classes, shares = model.card.classes, model.shares(X)
    labels = model.decide(X, shares)
    [label], [probabilities] = labels, model.probabilities(X, shares)
    name, probability = classes[label], probabilities[label]
    sentence = Message(
        "The model decides on “{name}”, with a probability of {probability:.1%}.",
        name=name,
        probability=probability,
    )
    if probability < probabilities.max():
        because_of_goal = Message(
            "“{name}” is more likely, but your goal favours this class.",
            name=classes[probabilities.argmax()],
        )
        sentence = paragraph(sentence, because_of_goal)
    contributions = contributions_of(model, X, labels)
    cells = cells_of(model, X, pd.DataFrame([typed], X.index), contributions, labels)
    chart = contribution_chart(contributions.iloc[0], cells.iloc[0], name)
    return RowReasons(sentence, _opinions(model, model.for_team(X), label), chart)


@config_context(transform_output="default")
def _opinions(model: SavedModel, X: pd.DataFrame, of_class: int) -> pd.DataFrame:
    """Give each member's most likely class and, if it has one, its probability of `of_class`."""
    classes = model.card.classes
    heading = tr("Probability of {name}", name=classes[of_class])
    opinions = {}
    for member in model.team.members:
        opinion = {tr("Predicts"): classes[member.trained.predict(X)[0]]}
        if member.trained.has_probabilities:
            opinion[heading] = f"{member.trained.probabilities(X)[0, of_class]:.1%}"
        opinions[str(title_of(member.name))] = opinion
    return pd.DataFrame.from_dict(opinions, "index").fillna("").rename_axis(tr("Member"))
