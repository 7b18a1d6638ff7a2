"""A search beside its rivals, on the search's own folds."""

from dataclasses import replace

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.runs.kinds.trainings import Training
from ensdiv_core.runs.store import Store
from ensdiv_core.search.result import SearchResult
from ensdiv_core.team.baseline import Standing, columns_to_match, standing_of
from ensdiv_core.team.held_out import HeldOut, of_search
from ensdiv_core.team.rivals import rivals_on
from ensdiv_core.workflows.candidates import CandidateSpec


def training_for(store: Store, search: Snapshot) -> Training:
    singles = CandidateSpec().candidates()
    return Training(store, search.run.owner, search.cross_validation, singles)


def training_with_search(store: Store, search: Snapshot, result: SearchResult) -> Training:
    """Give the same training with the search in it, for the search's held-out probabilities."""
    singles = training_for(store, search)
    return replace(singles, candidates=[*singles.candidates, SearchCandidate.of(result)])


def held_out_of(training: Training, result: SearchResult) -> HeldOut:
    return of_search(result, training.cv, training.scores(SearchCandidate.of(result)))


def finished_training(store: Store, search: Snapshot) -> Training | None:
    """Give the default classifiers' predictions on the search's folds, once they are all stored.

    A search of an earlier method keeps those that it was set beside at the time.
    """
    wanted = training_for(store, search)
    names = [candidate.name for candidate in wanted.candidates]
    if len(wanted.finished()) == len(names):
        return wanted
    for earlier in [] if search.design.settings.is_current else wanted.by_earlier_methods():
        finished = {candidate.name: candidate for candidate in earlier.finished()}
        if set(names) <= set(finished):
            return replace(earlier, cv=wanted.cv, candidates=[finished[name] for name in names])
    return None


def standing(store: Store, search: Snapshot, result: SearchResult) -> Standing | None:
    """Give the search's standing, or None while there is nothing to set it against.

    Standard selectors are quick and are not stored, so they are trained here.
    """
    training, n_columns = finished_training(store, search), columns_to_match(result)
    rivals = rivals_on(search.cross_validation, n_columns) if n_columns else None
    return standing_of(result, training.predictions() if training else None, rivals)
