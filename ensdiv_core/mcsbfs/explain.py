"""A search's result in words."""

from ensdiv_core.mcsbfs.held_out import Plan
from ensdiv_core.mcsbfs.result import SearchResult
from ensdiv_core.mcsbfs.search import team_size
from ensdiv_core.measures.voting import voting_size
from ensdiv_core.tables.task import Task


def headline(result: SearchResult) -> str:
    rows = len(result.rounds[0].held_out)
    where = f"{len(result.folds)} folds" if len(result.folds) > 1 else "one 70/30 split"
    counts = result.task.class_counts
    return (
        f"A team of {result.size} gets {result.held_out.accuracy:.1%} right on {rows:,} held-out "
        f"rows ({where}), which had no part in the search. Always naming the largest class "
        f"gets {max(counts.values()) / len(result.task.y):.1%}."
    )


def own_score(result: SearchResult) -> str:
    return (
        f"The search's own score is {result.own_accuracy:.1%}. It comes from the rows that "
        "guided the choice of subsets, so expect the held-out score on new rows, not this one."
    )


def plateau(result: SearchResult) -> str:
    if result.size == 1:
        return "One member is too few to show where the curve levels off."
    if result.plateau == result.size:
        where = f"Accuracy has not levelled off by {result.size} members; more may help."
    elif result.plateau == 1:
        where = "The curve is level from the start: no team clearly beats its first member."
    else:
        where = (
            f"The curve levels off at {result.plateau} members: no larger team is more than "
            "one standard error better."
        )
    return f"{where} A count picked from this curve scores a little high."


def scope_of_rates(task: Task) -> str:
    if task.positive is None:
        return "Precision, recall, F1 and the two rates are means over the classes."
    return f"The positive class is “{task.positive_class}”."


def limits(task: Task, plan: Plan) -> list[str]:
    """Where the table keeps a search from doing all that its plan says."""
    settings, rows, features = plan.settings, len(task.y), task.X.shape[1]
    notes = []
    if (size := team_size(features, settings)) < settings.n_members:
        notes.append(
            f"The team has {size}, not {settings.n_members}: no subset is taken twice, and "
            "there are no more."
        )
    searched = min(settings.max_search_rows, settings.max_training_rows)
    if rows > searched:
        trained = settings.max_training_rows
        training = f", and members are trained on {trained:,}" if rows > trained else ""
        notes.append(f"Subsets are scored on a sample of {searched:,} of {rows:,} rows{training}.")
    return notes


def ending(state: str, reason: str, finished: int) -> str:
    """What became of a search that did not reach its last member."""
    size = voting_size(finished)
    happened = "failed" if state == "failed" else f"was {state}"
    kept = f"Its finished members make a team of {size}." if size else "No member was finished."
    return " ".join(filter(None, [f"The search {happened}.", reason, kept]))


def duration(seconds: float) -> str:
    """A rough length of time, no more exact than an estimate deserves."""
    if seconds < 57:
        return f"{max(5, 5 * round(seconds / 5))} s"
    if seconds < 90 * 60:
        return f"{round(seconds / 60)} min"
    return f"{round(seconds / 3600)} h" if seconds < 48 * 3600 else f"{seconds / 86400:,.0f} days"
