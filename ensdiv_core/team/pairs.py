"""The own score of every pair of classifiers, against that of the best single one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.measures.report import pair_values
from ensdiv_core.team.aims import merit
from ensdiv_core.team.scorer import VoteScorer


@dataclass(frozen=True, eq=False)
class PairScores:
    scores: pd.DataFrame
    """By name. Each classifier's own score is on the diagonal."""
    gains: pd.DataFrame
    """The same less the best single classifier's, and positive where that is better."""

    @classmethod
    def of(cls, predictions: Predictions, aim: str) -> "PairScores":
        """Average each pair's probabilities, since two hard votes tie whenever they differ."""
        scorer = VoteScorer(predictions, "soft" if predictions.has_probabilities else "hard", aim)
        names, scores = predictions.names, np.diag(scorer.singles)
        rows, columns = np.triu_indices(len(names), k=1)
        pairs = list(zip(rows.tolist(), columns.tolist(), strict=True))
        scores[rows, columns] = scores[columns, rows] = scorer.unweighted_scores(pairs)
        merits = merit(aim, scores)
        gains = merits - merits.diagonal().max()
        return cls(pd.DataFrame(scores, names, names), pd.DataFrame(gains, names, names))

    @property
    def best_single(self) -> str:
        return self.gains.index[np.diagonal(self.gains).argmax()]

    @property
    def best_pair(self) -> tuple[str, str]:
        return pair_values(self.gains).idxmax()
