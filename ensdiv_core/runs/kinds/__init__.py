"""One module for each kind of run. Each has a typed `Request`, and what `Kind` describes."""

from importlib import import_module
from typing import Protocol, cast

from ensdiv_core.errors import InputError
from ensdiv_core.runs.store import Run, Store

_MODULES = {
    "training": "trainings",
    "timed_training": "timed_trainings",
    "refit": "refits",
    "upload": "uploads",
    "importance": "importances",
    "search": "searches",
    "comparison": "comparisons",
    "matching": "matchings",
}


class Kind(Protocol):
    def work(self, store: Store, run: Run) -> None:
        """Carry out whatever the run's steps still lack."""

    def settings(self, run: Run) -> dict[str, str]:
        """Give its settings, under the titles that the pages give them."""


def kind_of(run: Run) -> Kind:
    """Give the module for the run's kind.

    It is imported only now, so that a worker starts quickly.
    """
    return cast(Kind, import_module(f"{__name__}.{_MODULES[run.kind]}"))


def renewed(run: Run) -> Run:
    """Give the run as today's method would ask for it. Only some kinds record their method."""
    renew = getattr(kind_of(run), "renewed", None)
    return renew(run) if renew else run


def is_current(run: Run) -> bool:
    """Say whether today's method made it. A run of an earlier one can only be repeated."""
    return renewed(run) is run


def check_is_current(run: Run) -> None:
    if not is_current(run):
        raise InputError(
            "An earlier version of the method began this run, so it cannot go on. Its results "
            "are kept. Press Repeat, or run: ensdiv runs repeat {run}",
            run=run.id,
        )


def has_model(run: Run) -> bool:
    return run.kind == "upload" or (run.kind == "refit" and run.n_steps > 0)


def offers_model(run: Run) -> bool:
    """Say whether it belongs in a list of models."""
    return has_model(run) and not run.request.get("is_for_a_test")


def is_listed(run: Run) -> bool:
    """Say whether lists show the run unasked: a user has started it, or has taken its model."""
    return not is_automatic(run.kind) or bool(run.request.get("is_taken"))


def is_automatic(kind: str) -> bool:
    """Say whether ensdiv starts such runs by itself, because a page or command needs their results.

    They have a queue and workers of their own, so that they never wait for a long search.
    """
    return kind in ("training", "timed_training", "refit", "importance")
