"""Why a saved model gives one row its answer."""

from dataclasses import dataclass

import pandas as pd
from sklearn import config_context
from sklearn.pipeline import Pipeline

from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.reasons.figures import contribution_chart
from ensdiv_core.team_model.file import SavedModel


@dataclass(frozen=True, eq=False)
class RowReasons:
    sentence: str
    opinions: pd.DataFrame
    contributions: Chart


def explain_row(model: SavedModel, X: pd.DataFrame, typed: pd.Series) -> RowReasons:
    """`X` is the one row, and `typed` has its cells by the model's names for them."""
    classes, shares = model.card.classes, model.shares(X)
    labels = model.decision.decide(shares)
    [label], [probabilities] = labels, model.probabilities(X, shares)
    name, probability = classes[label], probabilities[label]
    sentence = f"The model decides on “{name}”, with a probability of {probability:.1%}."
    if probability < probabilities.max():
        sentence += (
            f" “{classes[probabilities.argmax()]}” is more likely, but your goal favours this "
            "class."
        )
    chart = contribution_chart(model.contributions(X, labels).iloc[0], typed, name)
    return RowReasons(sentence, _opinions(model, X, label), chart)


@config_context(transform_output="default")
def _opinions(model: SavedModel, X: pd.DataFrame, of_class: int) -> pd.DataFrame:
    """Each member's most likely class and, if it has probabilities, that of the decided class."""
    team = model.team[0] if type(model.team) is Pipeline else model.team
    classes, heading = model.card.classes, f"Probability of {model.card.classes[of_class]}"
    opinions = {}
    for (name, _), member in zip(team.estimators, team.estimators_, strict=True):
        name = name.replace("member ", "Member ")
        opinions[name] = {"Predicts": classes[int(member.predict(X)[0])]}
        if hasattr(member, "predict_proba"):
            opinions[name][heading] = f"{member.predict_proba(X)[0, of_class]:.1%}"
    return pd.DataFrame.from_dict(opinions, "index").fillna("").rename_axis("Member")
