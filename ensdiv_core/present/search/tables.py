"""The tables about a search."""

from dataclasses import asdict

import pandas as pd

from ensdiv_core.measures.rates import RATES
from ensdiv_core.present.result_table import ResultTable, one_line, with_row_names
from ensdiv_core.present.scores import by_class, scope_of_rates
from ensdiv_core.present.search import features as feature_words
from ensdiv_core.search.by_eye import TeamByEye
from ensdiv_core.search.result import SIMILARITIES, SearchResult


def scores(result: SearchResult) -> ResultTable:
    values = {RATES[key].title: f"{value:.1%}" for key, value in asdict(result.held_out).items()}
    title = f"Held-out scores of the team of {result.size}"
    return one_line(title, values, scope_of_rates(result.task))


def distribution(result: SearchResult) -> ResultTable:
    shares = with_row_names(by_class(result.distribution, result.task.classes))
    note = "For each true class, the share of its held-out rows that went to each class."
    return ResultTable("Output distribution matrix", shares, note=note)


def between_members(result: SearchResult) -> ResultTable:
    means = result.mean_similarities.rename(index=SIMILARITIES).rename_axis("Measure")
    cells = with_row_names(means.set_axis(["Held-out rows", "Inner cross-validation"], axis=1))
    return ResultTable("Means over all pairs of members", cells, note="Lower is more diverse.")


def ranking(result: SearchResult) -> ResultTable:
    cells = with_row_names(feature_words.ranking(result))
    return ResultTable("The features, sorted by how often they were chosen", cells)


def members(result: SearchResult) -> ResultTable:
    return ResultTable("The members and their features", with_row_names(result.members))


def members_by_eye(team: TeamByEye, result: SearchResult) -> ResultTable:
    lines = [
        {
            "Member": place + 1,
            "Learner": result.learner_name(member.learner),
            "Features": ", ".join(result.task.features[at] for at in member.subset),
            "From": "the search" if member == result.team[place] else "your change",
        }
        for place, member in team.members.items()
    ]
    return ResultTable("The members of the team that was picked by eye", pd.DataFrame(lines))
