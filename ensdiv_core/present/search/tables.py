"""The tables about a search."""

from dataclasses import asdict

import pandas as pd

from ensdiv_core.measures.rates import RATES
from ensdiv_core.messages import Message, tr, with_commas
from ensdiv_core.present.result_table import ResultTable, one_line, with_row_names
from ensdiv_core.present.scores import by_class, scope_of_rates
from ensdiv_core.search import selection
from ensdiv_core.search.by_eye import TeamByEye
from ensdiv_core.search.result import SIMILARITIES, SearchResult


def scores(result: SearchResult) -> ResultTable:
    rates = asdict(result.held_out)
    values = {str(RATES[key].title): f"{value:.1%}" for key, value in rates.items()}
    title = Message("Held-out scores of the team of {size}", size=result.size)
    return one_line(title, values, scope_of_rates(result.task))


def distribution(result: SearchResult) -> ResultTable:
    shares = with_row_names(by_class(result.distribution, result.task.classes))
    note = Message("For each true class, the share of its held-out rows that went to each class.")
    return ResultTable(Message("Output distribution matrix"), shares, note=note)


def mean_similarities(result: SearchResult) -> pd.DataFrame:
    headings = {"held_out": tr("Held-out rows"), "own": tr("Inner cross-validation")}
    titles = {key: str(title) for key, title in SIMILARITIES.items()}
    return result.mean_similarities.rename(index=titles, columns=headings)


def between_members(result: SearchResult) -> ResultTable:
    means = mean_similarities(result).rename_axis(tr("Measure"))
    title, note = Message("Means over all pairs of members"), Message("Lower is more diverse.")
    return ResultTable(title, with_row_names(means), note=note)


def ranked_features(result: SearchResult) -> pd.DataFrame:
    """Give a row for each feature, the most chosen first."""
    shares = selection.ranking(result)
    table = {
        tr("Chosen by folds, %"): (100 * shares["folds"]).round().astype(int),
        tr("By their members, %"): (100 * shares["members"]).round().astype(int),
        tr("In the model"): shares["in_model"],
    }
    return pd.DataFrame(table).rename_axis(tr("Feature"))


def ranking(result: SearchResult) -> ResultTable:
    title = Message("The features, sorted by how often they were chosen")
    return ResultTable(title, with_row_names(ranked_features(result)))


def member_rows(result: SearchResult) -> pd.DataFrame:
    """Give each member's learner, size and features. The members are numbered from 1."""
    table = {
        tr("Learner"): [str(result.learner_title(member.learner)) for member in result.team],
        tr("Size"): [len(subset) for subset in result.subsets],
        tr("Features"): [str(with_commas(subset)) for subset in result.subsets],
    }
    return pd.DataFrame(table, pd.RangeIndex(1, len(result.team) + 1, name=tr("Member")))


def members(result: SearchResult) -> ResultTable:
    title = Message("The members and their features")
    return ResultTable(title, with_row_names(member_rows(result)))


def members_by_eye(team: TeamByEye, result: SearchResult) -> ResultTable:
    searched, changed = tr("the search"), tr("your change")
    lines = [
        {
            tr("Member"): place + 1,
            tr("Learner"): str(result.learner_title(member.learner)),
            tr("Features"): str(with_commas(team.subsets[place])),
            tr("From", "origin"): searched if member == result.team[place] else changed,
        }
        for place, member in team.members.items()
    ]
    title = Message("The members of the team that was picked by eye")
    return ResultTable(title, pd.DataFrame(lines))
