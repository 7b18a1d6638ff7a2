"""How a team was made and scored, as a paragraph for a paper."""

from collections.abc import Sequence

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.candidates.learner import LearnerCandidate, training_packages
from ensdiv_core.candidates.predictions import Predictions
from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import StoredCandidate
from ensdiv_core.compare.results import kinds_of
from ensdiv_core.compare.software import versions
from ensdiv_core.learners.recipe import Classifier
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.messages import Message, joined, paragraph
from ensdiv_core.present import method as shared
from ensdiv_core.present.comparison.references import Bibliography
from ensdiv_core.present.method import MethodParagraph
from ensdiv_core.present.scores import SCORE_NAMES
from ensdiv_core.present.team.score_sheet import decisions, fairness, spread
from ensdiv_core.present.team.training import final_settings, how_they_were_trained
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team.score_sheet import ScoreSheet
from ensdiv_core.team.suggestions import SMALL_TEAM
from ensdiv_core.team_model.combiner import FITTED_VOTES


def team_method(
    name: str, sheets: Sequence[ScoreSheet], candidates: Sequence[StoredCandidate]
) -> MethodParagraph:
    """Write the paragraph. The first of the `sheets` is that of the held-out rows."""
    chosen, sources = sheets[0].chosen, Bibliography()
    predictions = chosen.review.predictions
    of_meta_learner = LEARNERS[chosen.meta_learner].packages if chosen.meta_learner else ()
    sentences = [
        shared.data(name, predictions.task),
        *_training(predictions, candidates, sources),
        _calibration(chosen),
        *_choice(chosen),
        _combination(chosen, sources),
        decisions(sheets[0]),
        *(paragraph(spread(sheet), fairness(sheet)) for sheet in sheets),
        _verdict(chosen, sources),
        shared.software(versions(*training_packages(candidates), *of_meta_learner)),
    ]
    return MethodParagraph(paragraph(*sentences), sources.in_full)


def _training(
    predictions: Predictions, candidates: Sequence[StoredCandidate], sources: Bibliography
) -> list[str]:
    task, trainer = predictions.task, predictions.trainer
    if trainer is None:
        titles = joined(predictions.names)
        return [Message("The predictions of {models} were made outside ensdiv.", models=titles)]
    trained = [candidate for candidate in candidates if candidate.name in predictions.names]
    n_folds = len(trainer.cross_validation(task).folds)
    shortcuts = [each.shortcut for each in trained if isinstance(each, LearnerCandidate)]
    n_skipped = max((shortcut.n_skipped for shortcut in shortcuts if shortcut), default=0)
    fewer_folds = Message(
        "To keep a time limit, only {n:# fold was|# folds were} used.", n=n_folds - n_skipped
    )
    return [
        shared.folds(task, n_folds, trainer.seed),
        *([fewer_folds] if n_skipped else []),
        shared.ONLY_THE_TRAINING_PART,
        *_preparation(predictions, trained),
        *shared.encoding(kinds_of(task)),
        Message("The classifiers were {classifiers}.", classifiers=joined(map(_named, trained))),
        how_they_were_trained(trained, sources),
        *(_classifier(each, predictions.title(each.name), sources) for each in trained),
        *predictions.remarks,
    ]


def _preparation(predictions: Predictions, trained: Sequence[StoredCandidate]) -> list[str]:
    """Describe the usual preparation, and name the classifiers that have their own."""
    X, kinds = predictions.task.X, kinds_of(predictions.task)
    has_its_own = [
        predictions.title(each.name)
        for each in trained
        if isinstance(each, SearchCandidate) or each.tunes_itself or each.takes_own_categories
    ]
    own = Message(
        "{names} prepared the columns in {n:its|their} own way.",
        names=joined(has_its_own),
        n=len(has_its_own),
    )
    if len(has_its_own) == len(trained):
        return [Message("Each classifier prepared the columns in its own way.")]
    is_scaled = not (predictions.trainer and predictions.trainer.tutorial)
    scaling = (
        Message("Numbers were standardised.") if is_scaled else Message("Numbers were not scaled.")
    )
    applies = {
        scaling: "number" in kinds,
        Message("A missing number was replaced by the mean."): (
            X.select_dtypes("number").isna().to_numpy().any()
        ),
        Message("Categories were one-hot encoded."): "category" in kinds,
        own: has_its_own,
    }
    return [sentence for sentence, is_so in applies.items() if is_so]


def _named(candidate: StoredCandidate) -> str:
    """Give its short name, and what that stands for unless a later sentence says so."""
    title = title_of(candidate.name)
    if isinstance(candidate, SearchCandidate) or candidate.tunes_itself:
        return title
    if str(title) == str(candidate.learner.title):  # Chinese has no short name for some.
        return title
    return Message("{name} ({description})", name=title, description=candidate.learner.title)


def _classifier(candidate: StoredCandidate, title: str, sources: Bibliography) -> Message:
    if isinstance(candidate, SearchCandidate):
        settings = candidate.design.settings
        return shared.search(settings, [settings.method], sources, candidate.design.base)
    cut = Message("A time limit cut its training short.") if candidate.shortcut else None
    if not candidate.tuned:
        return paragraph(shared.classifier(candidate.classifier, title, sources), cut)
    tuned = Message(
        "The final model of {method} had {settings}.",
        method=sources.with_citation(title, candidate.learner.id),
        settings=final_settings(candidate),
    )
    return paragraph(tuned, cut)


def _calibration(chosen: ChosenTeam) -> Message | None:
    if (chosen.review.inverse_temperatures == 1).all():
        return None
    return Message(
        "Where it clearly lowered the log loss, a classifier's probabilities were calibrated by "
        "temperature scaling."
    )


def _choice(chosen: ChosenTeam) -> list[Message]:
    review, aim = chosen.review, SCORE_NAMES[chosen.review.aim]
    if review.meta_learner:
        greedy = Message("The members were those classifiers that got a weight in a linear stack.")
    elif review.vote in FITTED_VOTES:
        greedy = Message(
            "The members were those classifiers that got a weight when all were combined."
        )
    else:
        greedy = Message("The members were chosen by forward selection, aiming at {aim}.", aim=aim)
    rules = {
        None: Message("The members were picked by eye."),
        "greedy": greedy,
        "top": Message("The members were the best {n} by {aim}.", n=SMALL_TEAM, aim=aim),
        "diverse": Message("The members were the {n} with the lowest Q statistic.", n=SMALL_TEAM),
        "everyone": Message("Every classifier was a member."),
        "single": Message("The one member was the best classifier by {aim}.", aim=aim),
    }
    members = joined(map(review.predictions.title, chosen.names))
    sentences = [rules[chosen.rule], Message("The team is {members}.", members=members)]
    if n := review.predictions.n_set_aside:
        sentences.append(Message("{n:# row was|# rows were} set aside from this choice.", n=n))
    return sentences


def _combination(chosen: ChosenTeam, sources: Bibliography) -> Message | None:
    vote = chosen.review.vote
    if len(chosen.team) == 1:
        return None
    if vote == "hard":
        return Message("The members were combined by a majority vote.")
    if vote == "soft":
        return Message("The members were combined by the mean of their probabilities.")
    if vote == "weighted":
        return Message(
            "The members were combined by a weighted vote, whose weights came from selection "
            "with replacement ({source}) on the held-out predictions, aiming at {aim}.",
            source=sources.cite("weighted vote"),
            aim=SCORE_NAMES[chosen.review.aim],
        )
    stacking = Message(
        "The members were combined by stacking ({source}) on their held-out predictions.",
        source=sources.cite("stacking"),
    )
    if chosen.meta_learner:
        classifier = Classifier(chosen.meta_learner)
        name = classifier.learner.name_in_print or classifier.name
        role = Message(
            "The meta-learner was {name}. Its features were the members' probabilities, and its "
            "own were calibrated on inner folds.",
            name=name,
        )
        settings = shared.classifier(classifier, Message("The meta-learner"), sources)
        return paragraph(stacking, role, settings)
    meta_learner = Message(
        "The meta-learner was a logistic regression on their log-probabilities, with no negative "
        "weights."
    )
    return paragraph(stacking, meta_learner)


def _verdict(chosen: ChosenTeam, sources: Bibliography) -> Message:
    aim, basis = SCORE_NAMES[chosen.review.aim], chosen.verdict.basis
    if basis == "repeated":
        return Message(
            "To test the team against the best single classifier by {aim}, both were chosen "
            "again in each of {n} splits of the held-out predictions, and compared with the "
            "corrected resampled t-test ({source}), in a more cautious form of ensdiv's own.",
            aim=aim,
            n=len(chosen.review.splits),
            source=sources.cite("t-test"),
        )
    if basis == "seen":
        return Message(
            "The team was compared with the best single classifier by {aim} on the same rows, "
            "with an interval that allows for every team that could have been picked.",
            aim=aim,
        )
    if chosen.verdict.is_held_out:
        return Message(
            "The team was tested against the best single classifier by {aim} on the rows that "
            "were set aside, with a t-test over their parts.",
            aim=aim,
        )
    return Message("The rows that were set aside had been seen, so they gave no test of the team.")
