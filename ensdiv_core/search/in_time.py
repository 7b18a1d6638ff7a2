"""How a search keeps a time limit: it trains on fewer rows, and stops adding members."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from ensdiv_core.learners.dataset import Dataset
from ensdiv_core.learners.registry import BOOSTED, LEARNERS
from ensdiv_core.search.settings import Settings
from ensdiv_core.time_limit import Deadline

Step = TypeVar("Step")

# One core boosts about 300,000 cells a second. One round should take about a tenth of the time.
_CELLS_PER_SECOND = 60_000
_SECONDS_TO_OPEN_SLOWLY = 120
_MIN_ROWS, _MAX_FEATURES, _MAX_CLASSES = 1000, 150, 10


def fitted_to_limit(
    settings: Settings, has_base: bool, dataset: Dataset, seconds: float | None, n_fits: int
) -> Settings:
    """Change the settings so that `n_fits` searches get a useful team in so many seconds."""
    if seconds is None:
        return settings
    if settings.max_features and seconds < _SECONDS_TO_OPEN_SLOWLY:
        settings = replace(settings, n_growing=1)  # The first member takes the whole budget.
    n_rows, n_features = dataset.X.shape
    n_models = min(dataset.n_classes, _MAX_CLASSES) if dataset.n_classes > 2 else 1
    cells_a_row = n_fits * n_models * min(n_features, _MAX_FEATURES)
    max_rows = max(_MIN_ROWS, int(round(_CELLS_PER_SECOND * seconds / cells_a_row, -2)))
    has_own_limit = has_base or settings.max_training_rows
    trained_on = settings.pool_rows if has_own_limit else LEARNERS[BOOSTED].max_rows
    is_fewer = max_rows < min(n_rows, trained_on)
    return replace(settings, max_training_rows=max_rows) if is_fewer else settings


def until(
    deadline: Deadline,
    steps: Generator[Step, None, None],
    is_usable: Callable[[Step], bool] = lambda _: True,
) -> Iterator[Step]:
    """Yield the steps that end in time. Until one of them `is_usable`, wait however long it takes.

    A classifier's training cannot be interrupted. So the steps run in another thread, and the one
    that is under way at the deadline ends there unheeded.
    """
    if not deadline.is_set:
        yield from steps
        return
    thread, has_result = ThreadPoolExecutor(1), False
    try:
        while not has_result or deadline.left:
            coming = thread.submit(next, steps, None)
            try:
                step = coming.result(deadline.left if has_result else None)
            except TimeoutError:
                return
            if step is None:
                return
            has_result = has_result or is_usable(step)
            yield step
    finally:
        thread.submit(steps.close)
        thread.shutdown(wait=False)
