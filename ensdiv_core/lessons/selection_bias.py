"""A search for features, on features and labels that have nothing to do with each other."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ensdiv_core.lessons.drawing import HEIGHT, line, percent_axis
from ensdiv_core.lessons.lesson import Lesson
from ensdiv_core.lessons.small_search import ITERATIONS, SETTINGS, SIZE, iterations
from ensdiv_core.models.learners import BASE
from ensdiv_core.present.charts.style import BLUE, ORANGE, Chart, figure
from ensdiv_core.search.colony.colonies import Colony
from ensdiv_core.search.events import Member
from ensdiv_core.search.published import PublishedSearch
from ensdiv_core.search.search import Dataset

ROW_COUNTS, DRAWS = (20, 40, 80, 160), range(1, 11)
START_ROWS, START_DRAW = 40, 1
_FEATURES, _NEW_ROWS = 60, 1000

LESSON = Lesson(
    key="selection-bias",
    title="Selection bias",
    minutes=4,
    question="Instead of drawing a member's features at random, we can search for the subset with "
    "the best score. Can we then trust that score?",
    terms={
        "A subset": f"is a choice of features, here {SIZE} of {_FEATURES}. Each iteration (step) "
        "tries six subsets.",
        "Cross-validation": "scores each part of the rows by a model that was trained on the rest.",
        "Selection bias": "makes the best of many scores too high, because it was partly luck.",
    },
    exercise="Try several random tables with 20 rows, and then with 160. Do more rows remove the "
    "bias?",
    answer="They make it smaller, but they do not remove it. Over the ten tables, the search's own "
    "score ends near 84% with 20 rows, and near 62% with 160. On new rows it is always close to "
    "50%. So trust only a score from rows that had no part in the search.",
)


@dataclass(frozen=True, eq=False)
class NoiseSearch:
    scores: pd.DataFrame
    """Of the best subset so far, by iteration: the search's own, and on new rows."""

    @classmethod
    def of(cls, rows: int, seed: int) -> "NoiseSearch":
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.normal(size=(rows + _NEW_ROWS, _FEATURES))).add_prefix("x")
        y = np.arange(len(X)) % 2
        settings = replace(SETTINGS, n_ants=6, rho=0.05)
        search = PublishedSearch(Dataset(X[:rows], y[:rows], 2), settings, None, (seed, 0))
        colony, scores, known = Colony(search.heuristic, SIZE, settings.rules, rng), [], {}
        for _ in iterations(search, colony, []):
            best = Member(tuple(colony.archive.subsets[0].tolist()), BASE)
            if best not in known:
                labels = search.class_scores(best, 0, X[rows:]).argmax(axis=1)
                known[best] = (labels == y[rows:]).mean()
            scores.append((colony.archive.objectives[0, 0], known[best]))
        names = ["The search's cross-validation", f"On {_NEW_ROWS:,} new rows"]
        return cls(pd.DataFrame(scores, pd.RangeIndex(1, ITERATIONS + 1, name="Iteration"), names))

    def sentence(self) -> str:
        (first, _), (last, on_new_rows) = self.scores.iloc[0], self.scores.iloc[-1]
        course = (
            f"climbs from {first:.1%} to {last:.1%}"
            if f"{last:.1%}" != f"{first:.1%}"
            else f"is {last:.1%} from the first iteration on"
        )
        return (
            f"These simulated labels have nothing to do with the features, yet the search's own "
            f"score {course}. On new rows the same subset gets {on_new_rows:.1%}, where guessing "
            "gets 50%."
        )

    def charts(self) -> dict[str, Chart]:
        own, new = self.scores
        chart = figure(
            [line(own, self.scores[own], ORANGE, "dash"), line(new, self.scores[new], BLUE)],
            HEIGHT,
            hovermode="x unified",
            xaxis={"title": "Iteration"},
            yaxis=percent_axis("Accuracy", range=[0.4, 1.02]),
        )
        return {"The best subset so far": Chart(chart, self.scores)}
