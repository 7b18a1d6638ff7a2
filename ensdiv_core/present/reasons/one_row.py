"""Why a saved model gives one row its answer."""

from dataclasses import dataclass

import pandas as pd
from sklearn import config_context
from sklearn.pipeline import Pipeline

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.reasons.figures import contribution_chart
from ensdiv_core.team_model.file import SavedModel


@dataclass(frozen=True, eq=False)
class RowReasons:
    sentence: Message
    opinions: pd.DataFrame
    contributions: Chart


def explain_row(model: SavedModel, X: pd.DataFrame, typed: pd.Series) -> RowReasons:
    """Explain the one row of `X`. `typed` has its cells by the model's names for them."""
    classes, shares = model.card.classes, model.shares(X)
    labels = model.decision.decide(shares)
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
    chart = contribution_chart(model.contributions(X, labels).iloc[0], typed, name)
    return RowReasons(sentence, _opinions(model, X, label), chart)


@config_context(transform_output="default")
def _opinions(model: SavedModel, X: pd.DataFrame, of_class: int) -> pd.DataFrame:
    """Give each member's most likely class and, if it has one, its probability of `of_class`."""
    team = model.team[0] if type(model.team) is Pipeline else model.team
    classes = model.card.classes
    heading = tr("Probability of {name}", name=classes[of_class])
    members = zip(team.estimators, team.estimators_, strict=True)
    opinions = {}
    for number, ((step, _), member) in enumerate(members, start=1):
        # A search's members are stored under their numbers, and a team's under their names.
        name = tr("Member {number}", number=number) if step == f"member {number}" else step
        opinions[name] = {tr("Predicts"): classes[int(member.predict(X)[0])]}
        if hasattr(member, "predict_proba"):
            opinions[name][heading] = f"{member.predict_proba(X)[0, of_class]:.1%}"
    return pd.DataFrame.from_dict(opinions, "index").fillna("").rename_axis(tr("Member"))
