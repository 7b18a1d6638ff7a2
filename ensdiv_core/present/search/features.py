"""The features that a search chooses, in words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ensdiv_core.measures.rates import AIMS
from ensdiv_core.messages import listed
from ensdiv_core.models.learners import BOOSTED
from ensdiv_core.present.scores import in_a_sentence
from ensdiv_core.present.search.sentences import first_objective
from ensdiv_core.search import selection
from ensdiv_core.search.by_eye import TeamByEye
from ensdiv_core.search.events import Iteration, features_of
from ensdiv_core.search.held_out import Round
from ensdiv_core.search.result import SearchResult
from ensdiv_core.words import counted


def needed(features: Sequence[str]) -> str:
    return f"The team needs {counted(len(features), 'column')}: {listed(features, 12)}."


def just_found(rounds: Sequence[Round], features: Sequence[str]) -> str:
    """What the last member brings, on the rows that chose it."""
    *earlier, member = (round_.members[0] for round_ in rounds)
    new = [features[at] for at in member.subset if at not in set(features_of(earlier))]
    if not earlier:
        return f"Member 1 starts with {listed(new)}."
    what = f"adds {listed(new)}" if new else f"takes {len(member.subset)} of the team's columns"
    own = rounds[-1].own
    if not len(own.earlier_vote):
        return f"Member {len(rounds)} {what}."
    is_right, was_right = own.vote == own.truth, own.earlier_vote == own.truth
    return (
        f"Member {len(rounds)} {what}. Of the {counted(len(is_right), 'row')} that chose it, it "
        f"corrects {(is_right & ~was_right).sum():,} that the team got wrong, and makes "
        f"{counted((was_right & ~is_right).sum(), 'new error')}."
    )


def plateau(result: SearchResult) -> str:
    scores = selection.by_column_count(result)["score"]
    if len(scores) == 1:
        return "One point is too few to show where the curve levels off."
    count = result.levels_off(scores)
    if count < scores.index[-1]:
        where = f"The curve levels off at {counted(count, 'column')}: more are not clearly better."
    elif count < len(result.task.features):
        where = f"The score has not levelled off by {count} columns; more may help."
    else:
        where = "The best team uses every column."
    return f"{where} If you pick a point from this curve, its score is a little optimistic."


def stability(result: SearchResult) -> str:
    index = selection.stability(result)
    if len(result.folds) < 2:
        return "One split cannot show how stable the choice of features is."
    if np.isnan(index):
        return "Every fold's team uses every feature, so the stability of the choice is undefined."
    return (
        f"The stability of the folds' choices is {index:.2f}, where 1 means the same features in "
        "every fold, and 0 means no more overlap than by chance."
    )


def ranking(result: SearchResult) -> pd.DataFrame:
    found = selection.ranking(result)
    table = {
        "Chosen by folds, %": (100 * found["folds"]).round().astype(int),
        "By their members, %": (100 * found["members"]).round().astype(int),
        "In the model": found["in_model"],
    }
    return pd.DataFrame(table).rename_axis("Feature")


def by_eye(team: TeamByEye, result: SearchResult) -> list[str]:
    """The answer, and then its grounds."""
    aim, budget = in_a_sentence(AIMS[result.aim]), result.design.settings.max_features
    size = len(team.members)
    sentences = [
        f"This team of {size} is picked by eye, so it has no held-out score.",
        f"On {team.n_scored_rows:,} rows that guided the search, its {aim} is {team.score:.1%}, "
        f"against {team.automatic_score:.1%} before your changes.",
        _trust_in_scores(team, result),
        needed(team.features),
    ]
    if 0 < budget < len(team.features):
        sentences.append(f"That is more than your budget of {budget}.")
    if size % 2 == 0 and not result.design.settings.behaviour.has_log_odds:
        sentences.append(
            "With an even number of members the vote can tie, and then the class that sorts first "
            "wins."
        )
    return sentences


def _trust_in_scores(team: TeamByEye, result: SearchResult) -> str:
    if any(member.learner == BOOSTED.id for member in result.team):
        return (
            "Both scores are only a rough guide, because they use extra trees in place of boosted "
            "trees."
        )
    if team.n_scored_rows < len(result.task.y):
        return "Both scores are only a rough guide, because they come from a sample."
    return "Both scores are optimistic."


def point(iteration: Iteration, position: int, result: SearchResult) -> str:
    found, features = iteration.points[position], result.task.features
    names = [features[at] for at in iteration.subset(position)]
    learner = result.learner_name(found["learner"])
    apart = f", and a dissimilarity of {found['dissimilarity']:.3f}" if iteration.member else ""
    return (
        f"{learner} on {listed(names, 40) or counted(found['size'], 'feature')}. "
        f"{first_objective(result.design.settings)}: {found['accuracy']:.1%}{apart}."
    )
