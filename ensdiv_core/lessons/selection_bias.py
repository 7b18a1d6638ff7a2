"""A search for features, on features and labels that have nothing to do with each other."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.lessons.drawing import HEIGHT, line, percent_axis
from ensdiv_core.lessons.lesson import Lesson, TitledChart
from ensdiv_core.lessons.small_search import ITERATIONS, SETTINGS, SIZE, iterations
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.charts.style import BLUE, ORANGE, figure
from ensdiv_core.search.colony.colonies import Colony
from ensdiv_core.search.member import Member
from ensdiv_core.search.published import PublishedSearch

ROW_COUNTS, DRAWS = (20, 40, 80, 160), range(1, 11)
START_ROWS, START_DRAW = 40, 1
_FEATURES, _NEW_ROWS = 60, 1000

LESSON = Lesson(
    key="selection-bias",
    title=Message("Selection bias"),
    minutes=4,
    question=Message(
        "Instead of drawing a member's features at random, we can search for the subset with the "
        "best score. Can we then trust that score?"
    ),
    terms=(
        Message(
            "**A subset** is a choice of features, here {size} of {n_features}. Each iteration "
            "(step) tries six subsets.",
            size=SIZE,
            n_features=_FEATURES,
        ),
        Message(
            "**Cross-validation** scores each part of the rows by a model that was trained on the "
            "rest."
        ),
        Message(
            "**Selection bias** makes the best of many scores too high, because it was partly luck."
        ),
    ),
    exercise=Message(
        "Try several random tables with 20 rows, and then with 160. Do more rows remove the bias?"
    ),
    answer=Message(
        "They make it smaller, but they do not remove it. Over the ten tables, the search's own "
        "score ends near 84% with 20 rows, and near 62% with 160. On new rows it is always close "
        "to 50%. So trust only a score from rows that had no part in the search."
    ),
)


@dataclass(frozen=True, eq=False)
class NoiseSearch:
    scores: pd.DataFrame
    """The best subset's accuracy by iteration: the search's `own`, and on `new_rows`."""

    @classmethod
    def of(cls, rows: int, seed: int) -> "NoiseSearch":
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.normal(size=(rows + _NEW_ROWS, _FEATURES))).add_prefix("x")
        y = np.arange(len(X)) % 2
        settings = replace(SETTINGS, n_ants=6, rho=0.05)
        search = PublishedSearch(Dataset(X[:rows], y[:rows], 2), settings, None, (seed, 0))
        colony = Colony(search.heuristic, SIZE, settings.rules, rng)
        scores, on_new_rows = [], {}
        for _ in iterations(search, colony, []):
            best = tuple(colony.archive.subsets[0].tolist())
            if best not in on_new_rows:
                labels = search.class_scores(Member(best, search.recipe), X[rows:]).argmax(axis=1)
                on_new_rows[best] = (labels == y[rows:]).mean()
            scores.append((colony.archive.objectives[0, 0], on_new_rows[best]))
        return cls(pd.DataFrame(scores, range(1, ITERATIONS + 1), ["own", "new_rows"]))

    def sentence(self) -> Message:
        (first, _), (last, on_new_rows) = self.scores.iloc[0], self.scores.iloc[-1]
        if f"{last:.1%}" == f"{first:.1%}":
            progress = Message(
                "These simulated labels have nothing to do with the features, yet the search's own "
                "score is {last:.1%} from the first iteration on.",
                last=last,
            )
        else:
            progress = Message(
                "These simulated labels have nothing to do with the features, yet the search's own "
                "score climbs from {first:.1%} to {last:.1%}.",
                first=first,
                last=last,
            )
        test = Message(
            "On new rows the same subset gets {accuracy:.1%}, where guessing gets 50%.",
            accuracy=on_new_rows,
        )
        return paragraph(progress, test)

    def charts(self) -> dict[str, TitledChart]:
        titles = {
            "own": tr("The search's cross-validation"),
            "new_rows": tr("On {n:,} new rows", n=_NEW_ROWS),
        }
        chart = figure(
            [
                line(titles["own"], self.scores["own"], ORANGE, "dash"),
                line(titles["new_rows"], self.scores["new_rows"], BLUE),
            ],
            HEIGHT,
            hovermode="x unified",
            xaxis={"title": tr("Iteration")},
            yaxis=percent_axis(tr("Accuracy"), range=[0.4, 1.02]),
        )
        numbers = self.scores.rename(columns=titles).rename_axis(tr("Iteration"))
        return {"the-best-subset-so-far": TitledChart(chart, numbers, tr("The best subset so far"))}
