"""A search's answer in words: what to use, how sure that is, and the scores behind it."""

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.messages import Message, joined, listed, paragraph
from ensdiv_core.present.scores import SCORE_NAMES, difference
from ensdiv_core.present.team import advice
from ensdiv_core.present.team.advice import Answer
from ensdiv_core.team.baseline import Standing
from ensdiv_core.team.rivals import RIVALS, SAMPLE_ROWS, SELECTORS, Rivals
from ensdiv_core.team.verdict import Verdict

_PROVEN = {
    "better": Message("The search beats the standard selectors, by more than chance."),
    "worse": Message("The best standard selector beats the search, by more than chance."),
}
_NOT_PROVEN = {
    "team": Message(
        "It is the better bet, but these rows do not prove that it beats the standard selectors."
    ),
    "single": Message("That is the better bet, but these rows do not prove the search worse."),
}


def answer(standing: Standing) -> Answer:
    if standing.rivals:
        return _within_budget(standing, standing.rivals)
    verdict, best = standing.baseline.verdict, title_of(standing.baseline.best)
    if verdict.advice == "none":
        return advice.no_model(verdict, has_probabilities=True)
    if verdict.advice == "single":
        lead = Message("Use {name} alone, and not the search's team.", name=best)
    else:
        lead = Message("Use the search's team.")
    return Answer(lead, advice.against_single(verdict))


def beside_the_team_page(standing: Standing, to_beat: float, has_joined: bool) -> Answer:
    """Leave the last word to the Team page, whose model scores `to_beat` by the search's aim.

    A lead in that one score is often luck, so a search that has it goes there as a candidate.
    """
    verdict = standing.baseline.verdict
    scores = Message(
        "The search's fair {aim} is {ours:.1%}, against {theirs:.1%} for the Team page's model "
        "and {guessing:.1%} for guessing.",
        aim=SCORE_NAMES[verdict.aim],
        ours=verdict.team_score,
        theirs=to_beat,
        guessing=verdict.guessing.score,
    )
    if has_joined:
        return Answer(Message("Follow the Team page, which now weighs this search too."), scores)
    if not standing.beats(to_beat):
        lead = Message("Use the Team page's model: the search found no better one.")
        return Answer(lead, scores)
    next_step = Message("Add it there, to see if it is best alone or with other classifiers.")
    return Answer(Message("The search may improve on the Team page's model."), scores, next_step)


def _within_budget(standing: Standing, rivals: Rivals) -> Answer:
    verdict, n = standing.baseline.verdict, rivals.n_columns
    scores = Message(
        "On {n:# column|# columns}, the search's fair {aim} is {team:.1%}, against {rival:.1%} for "
        "the best standard selector and {guessing:.1%} for guessing.",
        n=n,
        aim=SCORE_NAMES[verdict.aim],
        team=verdict.team_score,
        rival=verdict.single_score,
        guessing=verdict.guessing.score,
    )
    if verdict.advice == "none":
        lead = Message("Do not use this panel: it is not shown to beat guessing.")
        what_to_try = Message(
            "Check that the label is the right column, and then allow more columns or add rows."
        )
        return Answer(lead, paragraph(scores, _all_columns(standing)), what_to_try)
    gap = difference(verdict.aim, verdict.difference)
    by_how_much = Message("The difference is {difference}.", difference=gap)
    reasons = paragraph(
        _sureness(verdict), scores, by_how_much, _all_columns(standing), advice.timid(verdict)
    )
    if verdict.advice == "team":
        n_used = len(standing.result.features)
        return Answer(
            Message("Use the search's panel of {n:# column|# columns}.", n=n_used), reasons
        )
    selector, learner = RIVALS[standing.baseline.best]
    title = SELECTORS[selector].title
    lead = Message(
        "Use the {n:column|# columns} that {selector} picks, and not the search's panel.",
        n=n,
        selector=title,
    )
    if set(rivals.columns[selector]) == set(standing.result.features):
        lead = Message(
            "Use the search's columns, but with the classifier {classifier} in place of its team.",
            classifier=LEARNERS[learner].name,
        )
    next_step = Message(
        "{selector} picks {names}, and does best with the classifier {classifier}.",
        selector=title,
        names=listed(rivals.columns[selector], 30),
        classifier=LEARNERS[learner].name,
    )
    return Answer(lead, reasons, next_step)


def _sureness(verdict: Verdict) -> Message:
    if verdict.difference.low == verdict.difference.high == 0:
        return Message("The search does exactly as well, and one model is simpler.")
    return _PROVEN.get(verdict.outcome) or _NOT_PROVEN[verdict.advice]


def _all_columns(standing: Standing) -> Message | None:
    if standing.all_columns is None:
        return None
    verdict = standing.all_columns.verdict
    score = Message(
        "With all {n:,} columns, the best single classifier gets {score:.1%}.",
        n=len(standing.result.task.features),
        score=verdict.single_score,
    )
    is_better = verdict.outcome == "worse" and verdict.advice != "none"
    is_best = verdict.single_score > standing.baseline.verdict.single_score
    more = Message("That is clearly above the search, so a larger budget may help.")
    return paragraph(score, more if is_better and is_best and standing.result.is_complete else None)


def grounds(standing: Standing) -> Message:
    """Say what the search is set against, and what makes the scores fair."""
    sentences = [_selectors(standing, standing.rivals)] if standing.rivals else []
    if singles := standing.all_columns:
        sentences.append(
            Message(
                "{names} were trained on all columns and the same folds, with their default "
                "settings. On all rows, {best} does best.",
                names=listed(map(title_of, singles.names), 12),
                best=title_of(singles.best),
            )
        )
    fair = Message("For a fair score, the best was picked on some rows and scored on the others.")
    return paragraph(*sentences, fair)


def _selectors(standing: Standing, rivals: Rivals) -> Message:
    selector, learner = RIVALS[standing.baseline.best]
    method = Message(
        "{selectors} each picked {n:# column|# columns} from each fold's training rows, for a "
        "logistic regression and for a random forest. On all rows, {selector} with {classifier} "
        "does best.",
        selectors=joined(each.title for each in SELECTORS.values()),
        n=rivals.n_columns,
        selector=SELECTORS[selector].title,
        classifier=LEARNERS[learner].name,
    )
    sample = Message("The selectors and the forest saw a sample of {n:,} rows.", n=SAMPLE_ROWS)
    return paragraph(method, sample if rivals.is_sampled else None)


def rival_line(n_columns: int, score: float) -> tuple[Message, float]:
    """Give the title and the height of the curves' dashed line. 0 columns means all of them."""
    if not n_columns:
        return Message("Best default classifier: {score:.1%}", score=score), score
    title = Message("Best selector, {n:# column|# columns}: {score:.1%}", n=n_columns, score=score)
    return title, score
