"""A search's result in words."""

from ensdiv_core.measures.rates import AIMS
from ensdiv_core.models.learners import BOOSTED, learners_of
from ensdiv_core.present.scores import in_a_sentence
from ensdiv_core.search.by_preset import tries_learners
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import Settings
from ensdiv_core.tables.task import Task
from ensdiv_core.words import counted

INTRODUCTION = (
    "This search, MCSBFS, builds a team one member at a time, and gives each member its own "
    "features. Simulated ants try subsets of the features, and are drawn to those that make the "
    "member accurate and unlike the members before it. "
    "Press **Start** to watch. The search goes on if you leave or reload the page."
)


def design(design: SearchDesign) -> str:
    settings = design.settings
    base = f", each of them {design.base.name}" if design.base else ""
    columns = counted(settings.max_features, "column")
    budget = f" It keeps within {columns}." if settings.max_features else ""
    return (
        f"This search has the {settings.preset} preset and the {settings.method} method, for a "
        f"team of {settings.n_members}{base}.{budget} A colony has "
        f"{counted(settings.n_iterations, 'iteration')} of {counted(settings.n_ants, 'ant')}. The "
        f"aim is {in_a_sentence(AIMS[settings.aim])}, and the seed is {design.seed}."
    )


def archive_title(member: int, settings: Settings) -> str:
    kind = "Pareto archive" if member and settings.method == "pareto" else "Candidates"
    return f"{kind} of member {member + 1}"


def first_objective(settings: Settings) -> str:
    if settings.max_features:
        return "Team's smooth accuracy"
    return "Smooth accuracy" if settings.behaviour.has_log_odds else AIMS[settings.aim]


def archive(settings: Settings) -> str:
    points = (
        "Each point is a subset of the features, scored by inner cross-validation. The numbers "
        "are subset sizes. Of the grey points, the least accurate fifth is not drawn."
    )
    if not settings.behaviour.has_log_odds:
        return f"{points} Of a Pareto archive, the most accurate is chosen."
    return (
        f"{points} Smooth accuracy is 1 minus half the Brier score: it also rewards being sure "
        "when right, and runs higher than accuracy. Of a Pareto archive, the subset that helps "
        "the team most is chosen."
    )


def _aim(result: SearchResult) -> str:
    if result.aim != "f1":
        return in_a_sentence(AIMS[result.aim])
    positive = result.task.positive_class
    return "mean F1 over the classes" if positive is None else f"F1 for “{positive}”"


def in_brief(result: SearchResult) -> str:
    return f"A team of {_team(result)} has {result.score:.1%} held-out {_aim(result)}"


def _team(result: SearchResult) -> str:
    if not result.design.settings.max_features:
        return str(result.size)
    return f"{result.size} on {counted(len(result.features), 'column')}"


def headline(result: SearchResult) -> str:
    rows = counted(len(result.rounds[0].held_out), "held-out row")
    where = f"{len(result.folds)} folds" if len(result.folds) > 1 else "one split"
    score = "right" if result.aim == "accuracy" else _aim(result)
    return (
        f"A team of {_team(result)} gets {result.score:.1%} {score} on {rows} ({where}), which "
        f"had no part in the search. The largest class has {result.largest_share:.1%} of them."
    )


def own_score(result: SearchResult) -> str:
    return (
        f"The search's own {_aim(result)} is {result.own_score:.1%}. It comes from the rows that "
        "guided the choice of subsets, so expect the held-out score on new rows, not this one."
    )


def earlier_method(settings: Settings) -> list[str]:
    """What a run of the first version of the method got wrong, if it matters to this one."""
    if settings.version > 1:
        return []
    flaws = []
    if settings.behaviour.has_log_odds:
        flaws.append("its model's probabilities can be too sure")
    if settings.aim == "f1":
        flaws.append("it sought the mean F1 over the classes, not the positive class's")
    advice = "Start a new search to mend that."
    return (
        [f"An earlier ensdiv made this search: {', and '.join(flaws)}. {advice}"] if flaws else []
    )


def plateau(result: SearchResult) -> str:
    if result.size == 1:
        return "One member is too few to show where the curve levels off."
    if result.plateau == result.size:
        where = f"{AIMS[result.aim]} has not levelled off by {result.size} members; more may help."
    elif result.plateau == 1:
        where = "The curve is level from the start: no team clearly beats its first member."
    else:
        where = (
            f"The curve levels off at {result.plateau} members: no larger team is more than "
            "one standard error better."
        )
    return f"{where} A count picked from this curve scores a little high."


def limits(task: Task, design: SearchDesign) -> list[str]:
    """Where the table keeps a search from doing all that its design asks for."""
    settings, rows, features = design.settings, len(task.y), task.X.shape[1]
    notes = []
    if (size := settings.team_size(features)) < settings.n_members:
        notes.append(
            f"The team has {size} members, not {settings.n_members}, since the table has no more "
            "subsets and none is taken twice."
        )
    searched = min(settings.max_search_rows, settings.pool_rows)
    if rows > searched:
        training = _training_samples(task, design)
        notes.append(f"Subsets are scored on a sample of {searched:,} of {rows:,} rows{training}.")
    if tries_learners(settings, design.base is not None, task.X.shape):
        notes.append(
            "After the first member, the search pauses to try each learner on many more rows, "
            "which decides what the other members are. Wherever a sample is scored, extra trees "
            "stand in for boosted trees."
        )
    return notes


def _training_samples(task: Task, design: SearchDesign) -> str:
    settings, rows = design.settings, len(task.y)
    if rows <= settings.pool_rows:
        return ""
    if settings.max_training_rows or design.base or settings.behaviour.base:
        return f", and each member is trained on {settings.pool_rows:,}"
    has_boosting = tries_learners(settings, False, task.X.shape)
    learners = [*learners_of(settings.version), *([BOOSTED] if has_boosting else [])]
    most = max(learner.max_rows for learner in learners)
    others = "all of them" if rows <= most else f"up to {most:,}"
    return (
        f". An SVM is then trained on {settings.pool_rows:,}, and some other learners on {others}"
    )


def duration(seconds: float) -> str:
    """A rough length of time, no more exact than an estimate deserves."""
    if seconds < 57:
        return f"{max(5, 5 * round(seconds / 5))} s"
    if seconds < 90 * 60:
        return f"{round(seconds / 60)} min"
    return f"{round(seconds / 3600)} h" if seconds < 48 * 3600 else f"{seconds / 86400:,.0f} days"
