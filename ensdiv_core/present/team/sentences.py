"""A team, its verdict and its leaderboard in words."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ensdiv_core.measures.significance import Difference
from ensdiv_core.messages import listed
from ensdiv_core.present.scores import difference, in_a_sentence, score
from ensdiv_core.team.aims import TEAM_AIMS, is_loss, outcome
from ensdiv_core.team.baseline import Baseline
from ensdiv_core.team.decomposition import Decomposition
from ensdiv_core.team.review import ChosenTeam, Review
from ensdiv_core.team.suggestions import SUGGESTIONS
from ensdiv_core.team.verdict import Verdict
from ensdiv_core.team_model.combiner import FITTED_VOTES, STACKING_FLOOR
from ensdiv_core.words import counted

LOSSES = {"brier": "Brier score", "log_loss": "log loss"}
_SHOWN_AS_ACCURACY = ("accuracy", "log_loss")
_COMPARED = {"better": "better than", "worse": "worse than", "unclear": "not clearly better than"}
_ADVICE = {
    "better": "",
    "worse": " Keep the single model.",
    "unclear": " The single model will do.",
}


class Answer(NamedTuple):
    lead: str
    figures: str


def members(chosen: ChosenTeam) -> str:
    """With their weights, if the vote has any."""
    if chosen.combiner.vote not in FITTED_VOTES:
        return ", ".join(chosen.names)
    # The weights of stacking are no parts of a whole, so they are not shown as percentages.
    form = ".4f" if chosen.combiner.vote == "stacked" else ".0%"
    weights = zip(chosen.names, chosen.combiner.coefficients, strict=True)
    return ", ".join(f"{name} {weight:{form}}" for name, weight in weights)


def stacking(chosen: ChosenTeam) -> str:
    """Say how a stacked vote's probabilities follow from its weights. Other votes get ""."""
    if chosen.combiner.vote != "stacked":
        return ""
    by_class = zip(chosen.review.predictions.task.classes, chosen.combiner.intercepts, strict=True)
    intercepts = ", ".join(f"{intercept:z.4f} for “{name}”" for name, intercept in by_class)
    return (
        "A stacked vote is not a weighted mean. A class's score is its intercept, plus each "
        f"member's weight times ln({STACKING_FLOOR:g} + {1 - 2 * STACKING_FLOOR:g} p), where p is "
        "the member's probability of that class. The team's probabilities are the softmax of the "
        f"scores. The intercepts are {intercepts}."
    )


def answer(found: Verdict) -> Answer:
    if not found.is_held_out:
        return Answer(
            "No verdict is possible, since you have seen the rows that score this team.",
            _scores(found),
        )
    if found.is_like_guessing:
        return _no_model(found)
    if found.difference.low == found.difference.high == 0:
        return Answer(
            "The team does exactly as well as the best single classifier. Keep the single model.",
            _scores(found),
        )
    if found.wins_on_accuracy:
        lead = "The team is right more often than the best single classifier."
        return Answer(lead, f"{_figures(found)} By log loss, the two cannot be told apart.")
    lead = f"The team is {_COMPARED[found.outcome]} the best single classifier."
    return Answer(lead + _ADVICE[found.outcome], _figures(found))


def _no_model(found: Verdict) -> Answer:
    return Answer(
        "No model here does better than guessing.",
        f"The team's held-out accuracy is {found.team_accuracy:.1%}, against "
        f"{found.guessing.accuracy:.1%} for always naming the commonest class. Its log loss is "
        f"{found.team_score:.3f}, against "
        f"{found.guessing.log_loss:.3f} for guessing, and lower is better. Any lead is small "
        "enough to be luck. It takes more telling columns, or more rows, to predict this label.",
    )


def is_the_single_model(chosen: ChosenTeam) -> bool:
    """Whether a rule picked the best classifier alone, and its verdict shows nothing better."""
    is_alone = chosen.rule is not None and chosen.names == [chosen.review.best_single]
    found = chosen.verdict
    return (
        is_alone and found.is_held_out and found.outcome != "better" and not found.is_like_guessing
    )


def single_answer(chosen: ChosenTeam) -> Answer:
    found, [name] = chosen.verdict, chosen.names
    lead = f"No team was found that beats {name} alone. The single model will do."
    if chosen.rule == "single":
        lead = f"You have the best single classifier, {name}."
    expected = (
        f"Expect {_aim(found.aim)} of about {score(found.aim, found.single_score)} on new rows."
    )
    if found.aim in _SHOWN_AS_ACCURACY:
        expected = (
            f"Expect accuracy of about {found.single_accuracy:.1%} on new rows, against "
            f"{found.guessing.accuracy:.1%} for guessing."
        )
    why = f"{name} can score better on the leaderboard, since those are the rows that picked it."
    return Answer(lead, f"{expected} {why}")


def verdict(found: Verdict) -> str:
    return " ".join(answer(found))


def search_answer(found: Baseline) -> Answer:
    lead = f"The search is {_COMPARED[found.verdict.outcome]} the best single classifier."
    return Answer(lead, _figures(found.verdict))


def baseline(found: Baseline) -> str:
    return " ".join(search_answer(found))


def baseline_grounds(found: Baseline) -> str:
    return (
        f"{listed(found.names, 12)} were trained on the same folds, with their default settings. "
        f"On all rows, {found.best} does best. For a fair test, the best one was picked on some "
        "rows and scored on the others."
    )


def _figures(found: Verdict) -> str:
    return f"{_scores(found)} The difference is {difference(found.aim, found.difference)}."


def _scores(found: Verdict) -> str:
    """A log loss means little to a newcomer, so the accuracy comes before it."""
    ours, theirs = score(found.aim, found.team_score), score(found.aim, found.single_score)
    if found.aim == "accuracy":
        return _accuracies(found)
    if is_loss(found.aim):
        return (
            f"{_accuracies(found)} Teams are judged by log loss, which also counts how sure they "
            f"are, and lower is better: {ours} against {theirs}."
        )
    return f"{_its(found, found.aim)} is {ours}, against {theirs} for the best single classifier."


def _accuracies(found: Verdict) -> str:
    return (
        f"{_its(found, 'accuracy')} is {found.team_accuracy:.1%}, against "
        f"{found.single_accuracy:.1%} for the best single classifier and "
        f"{found.guessing.accuracy:.1%} for guessing."
    )


def _its(found: Verdict, aim: str) -> str:
    return f"Its held-out {_aim(aim)}" if found.is_held_out else f"Its {_aim(aim)}"


def _aim(aim: str) -> str:
    return in_a_sentence(TEAM_AIMS[aim])


def grounds(chosen: ChosenTeam) -> str:
    """Which rows the verdict comes from."""
    what = "the team, its weights" if chosen.review.vote in FITTED_VOTES else "the team"
    return {
        "repeated": f"For a fair test, {what} and the best single classifier were picked on some "
        "rows and scored on the others, "
        f"{counted(len(chosen.verdict.teams), 'time')} in all.",
        "seen": "This team was picked by eye, and is scored on the rows that guided the pick, "
        "so it looks better than it is. For a fair check, take a suggestion, set rows aside "
        "before your first pick on a table, or try the model on new rows.",
        "set aside": "The scores come from rows that were set aside. The check is fair if nothing "
        "that you saw of those rows earlier guided the pick.",
        "set aside but seen": "The scores come from rows that were set aside, but those rows were "
        "seen: they have checked another pick, or were in view while you picked by eye. "
        "A suggestion's own verdict is still fair.",
    }[chosen.verdict.basis]


def best_single(chosen: ChosenTeam) -> str:
    """The verdict does not name it, since it may be another in each split."""
    best = chosen.review.best_single
    if chosen.names == [best]:
        return f"This team is just {best}, which does best on all the rows in view."
    return f"On all the rows in view, the best single classifier is {best}."


def why_scores_differ(chosen: ChosenTeam) -> str:
    """Of the team's score on the rows in view, beside the one in its verdict."""
    own = "This team is scored here on the rows that guided its choice, so it looks too good."
    found = chosen.verdict
    held_out = score(found.aim, found.team_score)
    if found.basis == "seen":
        return own
    if found.basis == "repeated":
        return (
            f"{own} The verdict's {held_out} is held out: it is the score of the rule, which may "
            "pick other members on other rows."
        )
    return f"{own} The {held_out} above comes from the rows that were set aside."


def leaderboard(chosen: ChosenTeam) -> pd.DataFrame:
    aim = chosen.review.aim
    own = "Your team" if chosen.rule else "Your team, on rows that you have seen"
    titles = {"team": own, "best single": "Picking the best single one"}

    def against(gap: Difference | None) -> str:
        if gap is None:
            return ""
        is_clear = outcome(aim, gap) != "unclear"
        return difference(aim, gap, is_brief=True) + (f", {outcome(aim, gap)}" if is_clear else "")

    lines = [
        {
            "Model": titles.get(line.kind, line.name),
            TEAM_AIMS[aim]: score(aim, line.score),
            "Against your team": against(line.from_team),
            "Against the best single one": against(line.from_best_single),
        }
        for line in chosen.leaderboard
    ]
    return pd.DataFrame(lines)


def leaderboard_note(chosen: ChosenTeam) -> str:
    unit = (
        "Lower is better. Differences are"
        if is_loss(chosen.review.aim)
        else "Differences are in points,"
    )
    note = (
        f"{unit} taken on the same held-out rows, with 95% intervals. The intervals do not allow "
        "for making many comparisons at once."
    )
    if np.ptp(chosen.review.scorer.class_weights):
        note += " Every line uses the aim's cut-off, and not simply the most likely class."
    if chosen.rule is None:
        note += " A team that is picked by eye gets no interval."
    if chosen.review.aside is not None:
        note += " The rows that are set aside have no part in this table."
    return note


def moves(chosen: ChosenTeam) -> pd.DataFrame:
    """For each classifier, what adding or removing it would do."""
    aim, found = chosen.review.aim, chosen.moves
    if is_loss(aim):
        change = {TEAM_AIMS[aim]: found["score"].round(4)}
    else:
        change = {f"{TEAM_AIMS[aim]}, points": (100 * found["score"]).round(2)}
    move = {"Move": found["is_member"].map({True: "Remove", False: "Add"})}
    apart = {"Disagreement, points": (100 * found["disagreement"]).round(2)}
    return pd.DataFrame(move | change | apart).rename_axis("Classifier")


def suggestions(review: Review) -> pd.DataFrame:
    teams = {suggestion.title: review.choose(key) for key, suggestion in SUGGESTIONS.items()}
    rows = {
        title: {
            "Members": members(chosen),
            "While choosing": score(review.aim, chosen.score),
            "Held out": score(review.aim, chosen.verdict.team_score),
            "Against the best single": difference(review.aim, chosen.verdict.difference),
            "Verdict": chosen.verdict.outcome,
        }
        for title, chosen in teams.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Rule")


def decomposition(found: Decomposition) -> str:
    loss = LOSSES[found.loss]
    if len(found.members) == 1:
        return (
            f"A team of one has no diversity, so its {loss} is its member's: {found.team_loss:.4f}."
        )
    part = found.diversity / found.mean_loss if found.mean_loss else 0
    return (
        f"The members' mean {loss} is {found.mean_loss:.4f}. Their diversity takes "
        f"{found.diversity:.4f} off it ({part:.1%}), which leaves the team's {found.team_loss:.4f}."
    )


def decomposition_note(found: Decomposition) -> str:
    terms = {
        "brier": "The Brier score is the squared error of the probabilities, or of the shares of a "
        "hard vote. Diversity is the members' mean squared distance from the team.",
        "log_loss": "Each member is first made as sure as stacking makes the team. Diversity is "
        "the mean Kullback-Leibler divergence of the members from the team.",
    }
    return (
        f"{terms[found.loss]} Means are weighted as in the vote, and come from the rows that "
        "guided the choice. A team beats its best member only if diversity makes up for the others."
    )


def decomposition_table(found: Decomposition) -> pd.DataFrame:
    titles = {
        "weight": "Share of the weights" if found.loss == "log_loss" else "Weight",
        "loss": f"Own {LOSSES[found.loss]}",
        "distance": "Distance from the team",
    }
    shares = {"loss": "Share of the mean", "diversity": "Share of the diversity"}
    table = found.members.rename(columns=titles).join(found.shares.rename(columns=shares))
    return table.rename_axis("Member")
