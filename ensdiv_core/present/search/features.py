"""The features that a search chooses, in words."""

from collections.abc import Sequence

import numpy as np

from ensdiv_core.learners.registry import BOOSTED
from ensdiv_core.messages import Message, listed, paragraph
from ensdiv_core.present.scores import SCORE_NAMES
from ensdiv_core.present.search.sentences import first_objective
from ensdiv_core.search import selection
from ensdiv_core.search.by_eye import TeamByEye
from ensdiv_core.search.events import Iteration
from ensdiv_core.search.held_out import Round
from ensdiv_core.search.member import features_of
from ensdiv_core.search.result import SearchResult

_NEARLY_ALL = 0.9


def needed(features: Sequence[str]) -> Message:
    return Message(
        "The team needs {n:# column|# columns}: {names}.",
        n=len(features),
        names=listed(features, 12),
    )


def just_found(rounds: Sequence[Round], features: Sequence[str]) -> Message:
    """Say what the last member brings, on the rows that chose it."""
    *earlier, member = (round_.members[0] for round_ in rounds)
    in_use, number = set(features_of(earlier)), len(rounds)
    new = [features[at] for at in member.subset if at not in in_use]
    if not earlier:
        return Message("Member 1 starts with {names}.", names=listed(new))
    if new:
        columns = Message("Member {number} adds {names}.", number=number, names=listed(new))
    else:
        columns = Message(
            "Member {number} takes {n} of the team's columns.", number=number, n=len(member.subset)
        )
    own = rounds[-1].own
    if not len(own.earlier_vote):
        return columns
    is_right, was_right = own.vote == own.truth, own.earlier_vote == own.truth
    effect = Message(
        "Of the {n_rows:# row|# rows} that chose it, it corrects {n_corrected:,} that the team got "
        "wrong, and makes {n_errors:# new error|# new errors}.",
        n_rows=len(is_right),
        n_corrected=(is_right & ~was_right).sum(),
        n_errors=(was_right & ~is_right).sum(),
    )
    return paragraph(columns, effect)


def plateau(result: SearchResult) -> Message:
    scores = selection.by_column_count(result)["score"]
    if len(scores) == 1:
        return Message("One point is too few to show where the curve levels off.")
    count = result.levels_off(scores)
    if count < scores.index[-1]:
        where = Message(
            "The curve levels off at {n:# column|# columns}: more are not clearly better.", n=count
        )
    elif count < len(result.task.features):
        where = Message("The score has not levelled off by {n} columns; more may help.", n=count)
    else:
        where = Message("The best team uses every column.")
    caveat = Message("If you pick a point from this curve, its score is a little optimistic.")
    return paragraph(where, caveat)


def stability(result: SearchResult) -> Message:
    index = selection.stability(result)
    if len(result.folds) < 2:
        return Message("One split cannot show how stable the choice of features is.")
    if np.isnan(index) or len(result.features) > _NEARLY_ALL * len(result.task.features):
        return Message("The team uses nearly all the features, so their choice says little.")
    return Message(
        "The stability of the folds' choices is {index:.2f}, where 1 means the same features in "
        "every fold, and 0 means no more overlap than by chance.",
        index=index,
    )


def by_eye(team: TeamByEye, result: SearchResult) -> list[Message]:
    """Give the answer about a team that was picked by eye, and then its grounds."""
    settings, size = result.design.settings, len(team.members)
    sentences = [
        Message("This team of {size} is picked by eye, so it has no held-out score.", size=size),
        Message(
            "On {n:,} rows that guided the search, its {aim} is {score:.1%}, against "
            "{earlier_score:.1%} before your changes.",
            n=team.n_scored_rows,
            aim=SCORE_NAMES[result.aim],
            score=team.score,
            earlier_score=team.automatic_score,
        ),
        _trust_in_scores(team, result),
        needed(team.features),
    ]
    if 0 < settings.max_features < len(team.features):
        sentences.append(Message("That is more than your budget of {n}.", n=settings.max_features))
    if size % 2 == 0 and not settings.behaviour.has_log_odds:
        sentences.append(
            Message(
                "With an even number of members the vote can tie, and then the class that sorts "
                "first wins."
            )
        )
    return sentences


def member_by_eye(team: TeamByEye, place: int, result: SearchResult) -> Message:
    """Say what is in one place of a team that was picked by eye."""
    if place not in team.members:
        now = Message("You have dropped member {number}.", number=place + 1)
    else:
        now = Message(
            "Member {number} is {learner} on {features}.",
            number=place + 1,
            learner=result.learner_title(team.members[place].learner),
            features=listed(team.subsets[place], 12),
        )
    return paragraph(now, Message("The archive's scores are from before your changes."))


def _trust_in_scores(team: TeamByEye, result: SearchResult) -> Message:
    if any(member.learner == BOOSTED for member in result.team):
        return Message(
            "Both scores are only a rough guide, because they use extra trees in place of boosted "
            "trees."
        )
    if team.n_scored_rows < len(result.task.y):
        return Message("Both scores are only a rough guide, because they come from a sample.")
    return Message("Both scores are optimistic.")


def point(iteration: Iteration, position: int, result: SearchResult) -> Message:
    """Describe one point of an archive: its learner, its features and its scores."""
    candidate = iteration.points[position]
    names = [result.task.features[at] for at in iteration.subset(position)]
    # A run of an earlier ensdiv has kept only the size of a point's subset.
    features = listed(names, 40) or Message("{n:# feature|# features}", n=candidate["size"])
    values = {
        "learner": result.learner_title(candidate["learner"]),
        "features": features,
        "objective": first_objective(result.design.settings),
        "score": candidate["accuracy"],
    }
    if "team_score" in (candidate.dtype.names or ()):
        return Message(
            "{learner} on {features}. With it, the team's smooth accuracy is {score:.1%}.",
            learner=values["learner"],
            features=features,
            score=candidate["team_score"],
        )
    if not iteration.member:
        return Message("{learner} on {features}. {objective}: {score:.1%}.", **values)
    return Message(
        "{learner} on {features}. {objective}: {score:.1%}, and a dissimilarity of "
        "{dissimilarity:.3f}.",
        dissimilarity=candidate["dissimilarity"],
        **values,
    )
