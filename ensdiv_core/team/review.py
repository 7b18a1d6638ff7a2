"""All that the Team page says about teams. What does not depend on the pick is worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.measures.pairwise import kappa
from ensdiv_core.measures.rates import Rates, rates
from ensdiv_core.measures.report import DiversityReport, pair_values
from ensdiv_core.team.jury import TEAM_AIMS, Jury, Team
from ensdiv_core.team.landscape import Landscape, disagreement, survey, toggled
from ensdiv_core.team.suggestions import SUGGESTIONS, best_single
from ensdiv_core.team.verdict import Trials, Verdict
from ensdiv_core.words import unused_name


@dataclass(frozen=True, eq=False)
class Pick:
    """One team, on the rows that may guide a choice."""

    jury: Jury
    team: Team
    verdict: Verdict

    @property
    def names(self) -> list[str]:
        return self.jury.names_of(self.team)

    @property
    def remark(self) -> str:
        """On the best single classifier, whom the verdict does not name."""
        [best] = self.jury.names_of(best_single(self.jury))
        if self.names == [best]:
            return f"On the rows in view, {best} alone is the best single one, and is this team."
        return f"On the rows in view, the best single one is {best}."

    def why_scores_differ(self, verdict: Verdict) -> str:
        """Of this team's score on the rows in view, beside the one in `verdict`."""
        own = "This team is scored here on the rows that guided its choice, so it scores high."
        if verdict.basis == "seen":
            return own
        if verdict.basis == "repeated":
            return (
                f"{own} The verdict's {verdict.team_score:.1%} is held out: it is the score of "
                "the rule, which may pick other members on other rows."
            )
        return f"{own} The {verdict.team_score:.1%} above comes from the rows that were set aside."

    @cached_property
    def score(self) -> float:
        return self.jury.score_one(self.team)

    @cached_property
    def disagreement(self) -> float:
        return float(disagreement(self.jury, [self.team])[0])

    @cached_property
    def said(self) -> np.ndarray:
        return self.jury.predict(self.team)

    @cached_property
    def diversity(self) -> DiversityReport:
        right = self.jury.predictions.diversity.right
        return DiversityReport(tuple(self.names), right[:, list(self.team)])

    @property
    def ceiling(self) -> float:
        """The accuracy if any one right member sufficed."""
        return float(self.diversity.right.any(axis=1).mean())

    @cached_property
    def confusion(self) -> pd.DataFrame:
        classes = self.jury.predictions.task.classes
        counts = pd.DataFrame(self.jury.confusion(self.team), classes, classes)
        return counts.add_prefix("Called ").rename_axis("True class")

    @property
    def rates(self) -> Rates:
        return rates(self.confusion.to_numpy(), self.jury.predictions.task.positive)

    @property
    def changes(self) -> pd.DataFrame:
        """For each classifier, what adding or removing it would do, in points."""
        others = [toggled(self.team, member) for member in range(self.jury.size)]
        others = [team or self.team for team in others]
        moves = ["Remove" if member in self.team else "Add" for member in range(self.jury.size)]
        table = pd.DataFrame(
            {
                TEAM_AIMS[self.jury.aim]: [self.jury.score_one(t) - self.score for t in others],
                "Disagreement": disagreement(self.jury, others) - self.disagreement,
            },
            index=pd.Index(self.jury.predictions.names, name="Classifier"),
        )
        table = (100 * table).round(2).add_suffix(", points")
        table.insert(0, "Move", moves)
        return table[[team != self.team for team in others]]

    @cached_property
    def misses(self) -> pd.DataFrame:
        """Each pattern of who is wrong, the team's vote last, and on how many rows it occurs."""
        wrong = np.column_stack([~self.diversity.right, self.said != self.jury.predictions.truth])
        counts = pd.DataFrame(wrong[wrong.any(axis=1)]).value_counts()
        vote = unused_name("The vote", self.names)
        patterns = counts.index.to_frame(index=False).set_axis([*self.names, vote], axis=1)
        return patterns.set_axis(pd.Index(counts.to_numpy(), name="Rows"))

    def missed_rows(self, typed: pd.DataFrame) -> pd.DataFrame:
        positions = np.flatnonzero(~self.diversity.right.all(axis=1))
        return self.jury.predictions.show_rows(positions, self.names, typed)


class Review:
    def __init__(self, jury: Jury) -> None:
        self.jury, self._trials = jury, Trials(jury)
        self._suggested: dict[str, Pick] = {}

    def suggested(self, key: str) -> Pick:
        if key not in SUGGESTIONS:
            raise InputError(f"The rule must be one of {', '.join(SUGGESTIONS)}; got “{key}”.")
        if key not in self._suggested:
            pick = SUGGESTIONS[key].pick
            self._suggested[key] = Pick(self.jury, pick(self.jury), self._trials.of_rule(pick))
        return self._suggested[key]

    def by_eye(self, team: Team) -> Pick:
        return Pick(self.jury, team, self._trials.of_team(team))

    @property
    def best_single(self) -> str:
        return self.jury.names_of(best_single(self.jury))[0]

    @cached_property
    def landscape(self) -> Landscape:
        return survey(self.jury)

    @cached_property
    def classifiers(self) -> pd.DataFrame:
        apart = self.jury.predictions.diversity.averages("disagreement")
        return pd.DataFrame({"score": self.jury.singles, "disagreement": apart}).rename_axis(
            "Classifier"
        )

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """The kappa-error diagram: each pair's agreement beyond chance, and its mean error."""
        report = self.jury.predictions.diversity
        error = 1 - report.accuracy.to_numpy()
        matrices = {"kappa": kappa(report.counts), "error": (error + error[:, None]) / 2}
        frames = {k: pd.DataFrame(m, report.names, report.names) for k, m in matrices.items()}
        return (
            pd.DataFrame({k: pair_values(m) for k, m in frames.items()})
            .rename_axis(["First", "Second"])
            .reset_index()
        )

    def suggestions(self) -> pd.DataFrame:
        picks = {suggestion.title: self.suggested(key) for key, suggestion in SUGGESTIONS.items()}
        rows = {
            title: {
                "Members": ", ".join(pick.names),
                "While choosing": f"{pick.score:.1%}",
                "Held out": f"{pick.verdict.team_score:.1%}",
                "Against the best single": str(pick.verdict.difference),
                "Verdict": pick.verdict.outcome,
            }
            for title, pick in picks.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Rule")
