"""A search's result in words."""

from ensdiv_core.mcsbfs.held_out import Plan
from ensdiv_core.mcsbfs.result import SearchResult
from ensdiv_core.mcsbfs.settings import Settings
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.tables.task import Task

INTRODUCTION = (
    "MCSBFS builds a team one member at a time. For each member, ants try subsets of the "
    "features, and are drawn to those that make it accurate and unlike the members before it. "
    "Press **Start** to watch. The search goes on if you leave or reload the page."
)


def plan(plan: Plan) -> str:
    settings = plan.settings
    base = f" ({plan.base.name})" if plan.base else ""
    return (
        f"The {settings.preset} preset, {settings.method}, a team of {settings.n_members}{base}; "
        f"{settings.n_iterations} iterations of {settings.n_ants} ants; aim: "
        f"{AIMS[settings.aim]}; seed {plan.seed}."
    )


def archive_title(member: int, settings: Settings) -> str:
    kind = "Pareto archive" if member and settings.method == "pareto" else "Candidates"
    return f"{kind} of member {member + 1}"


def archive(settings: Settings) -> str:
    points = (
        "Each point is a subset of the features, scored on the search's own folds. The numbers "
        "are subset sizes. The least accurate fifth of those tried is not drawn."
    )
    if settings.preset == "published":
        return f"{points} Of a Pareto archive, the most accurate is chosen."
    return (
        f"{points} Smooth accuracy is 1 minus half the Brier score: it also rewards being sure "
        "when right, and runs higher than accuracy. Of a Pareto archive, the subset that helps "
        "the team most is chosen."
    )


def headline(result: SearchResult) -> str:
    rows = len(result.rounds[0].held_out)
    where = f"{len(result.folds)} folds" if len(result.folds) > 1 else "one 70/30 split"
    return (
        f"A team of {result.size} gets {result.held_out.accuracy:.1%} right on {rows:,} held-out "
        f"rows ({where}), which had no part in the search. Their largest class makes up "
        f"{result.largest_share:.1%}."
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


def limits(task: Task, plan: Plan) -> list[str]:
    """Where the table keeps a search from doing all that its plan says."""
    settings, rows, features = plan.settings, len(task.y), task.X.shape[1]
    notes = []
    if (size := settings.team_size(features)) < settings.n_members:
        notes.append(
            f"The team has {size}, not {settings.n_members}: no subset is taken twice, and "
            "there are no more."
        )
    searched = min(settings.max_search_rows, settings.max_training_rows)
    if rows > searched:
        trained = settings.max_training_rows
        training = f", and each member is trained on {trained:,}" if rows > trained else ""
        notes.append(f"Subsets are scored on a sample of {searched:,} of {rows:,} rows{training}.")
    return notes


def duration(seconds: float) -> str:
    """A rough length of time, no more exact than an estimate deserves."""
    if seconds < 57:
        return f"{max(5, 5 * round(seconds / 5))} s"
    if seconds < 90 * 60:
        return f"{round(seconds / 60)} min"
    return f"{round(seconds / 3600)} h" if seconds < 48 * 3600 else f"{seconds / 86400:,.0f} days"
