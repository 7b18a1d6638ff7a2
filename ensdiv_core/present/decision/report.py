"""What the last steps add to the saved model and the report of a team or a search."""

from dataclasses import replace

import pandas as pd

from ensdiv_core.messages import Message, paragraph
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.decision import sentences as wording
from ensdiv_core.present.decision.figures import cut_off_chart
from ensdiv_core.present.decision.probability_figures import ranking_charts, reliability_chart
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.reasons import sentences as reason_words
from ensdiv_core.team.decision.outcome import Outcome
from ensdiv_core.team.reasons.misses import Misses


def with_decision(report: Report, outcome: Outcome) -> Report:
    """Add the decision, probabilities and misses. They come early if the user has set a goal."""
    held_out, task, misses = outcome.held_out, outcome.held_out.task, Misses(outcome.held_out)
    decisions, reliability = Message("The decisions"), Message("Reliability")
    missed = Message("Where every member misses")
    parts: dict[str, Chart | pd.DataFrame] = {decisions: wording.confusion(outcome)}
    captions: dict[str, str] = {
        decisions: paragraph(wording.headline(outcome), wording.grounds(outcome))
    }
    if outcome.goal.costs:
        parts[Message("The cost of each decision")] = wording.costs(outcome)
    if held_out.has_probabilities:
        captions[reliability] = paragraph(
            wording.trust(held_out), wording.probability_grounds(held_out)
        )
        if len(task.classes) == 2:
            parts[Message("What each cut-off gives")] = cut_off_chart(outcome)
        parts[reliability] = reliability_chart(held_out)
        if task.positive is not None:
            # The first is the ROC curve, which a team's report has among its main parts.
            ranking = list(ranking_charts(held_out, task.positive).items())
            parts |= ranking if held_out.picked_by == "search" else ranking[1:]
    if misses.rules:
        parts[missed] = reason_words.rules(misses)
        captions[missed] = reason_words.missed_by_all(misses)
    settings = {
        **report.settings,
        Message("Goal"): wording.goal(outcome),
        Message("Decision"): wording.decided(outcome),
    }
    report = replace(report, settings=settings, captions={**report.captions, **captions})
    return report.adding(parts, is_urgent=not outcome.goal.is_the_aim)
