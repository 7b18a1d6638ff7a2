"""A search's result in words."""

from ensdiv_core.learners.registry import BOOSTED, LEARNERS
from ensdiv_core.measures.rates import AIMS
from ensdiv_core.messages import Message, paragraph
from ensdiv_core.present.scores import SCORE_NAMES
from ensdiv_core.search.by_preset import tries_learners
from ensdiv_core.search.held_out import SearchDesign
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.settings import Settings
from ensdiv_core.tables.task import Task

INTRODUCTION = Message(
    "This search, MCSBFS, builds a team one member at a time, and gives each member its own "
    "features. Simulated ants try subsets of the features, and are drawn to those that make the "
    "member accurate and unlike the members before it. It stops when more members no longer help. "
    "Press **Start** to watch. The search goes on if you leave or reload the page."
)
FROM_THE_CURVE = Message("You took this team from the curve, so it scores a little high.")
PRESET_NAMES = {"recommended": Message("recommended"), "published": Message("published")}
METHOD_NAMES = {"pareto": Message("pareto"), "weighted": Message("weighted")}


def design(design: SearchDesign) -> Message:
    settings = design.settings
    preset, method = PRESET_NAMES[settings.preset], METHOD_NAMES[settings.method]
    size = (
        Message("up to {n}", n=settings.max_members)
        if settings.stops_by_itself
        else settings.max_members
    )
    if design.base:
        team = Message(
            "This search has the {preset} preset and the {method} method, for a team of {size}, "
            "each of them {classifier}.",
            preset=preset,
            method=method,
            size=size,
            classifier=design.base.name,
        )
    else:
        team = Message(
            "This search has the {preset} preset and the {method} method, for a team of {size}.",
            preset=preset,
            method=method,
            size=size,
        )
    return paragraph(team, *colony(design))


def colony(design: SearchDesign) -> list[Message]:
    """Give the budget, if there is one, and the colony's size and aim."""
    settings = design.settings
    budget = Message("It keeps within {n:# column|# columns}.", n=settings.max_features)
    ants = Message(
        "A colony has {n_iterations:# iteration|# iterations} of {n_ants:# ant|# ants}. The aim is "
        "{aim}, and the seed is {seed}.",
        n_iterations=settings.n_iterations,
        n_ants=settings.n_ants,
        aim=SCORE_NAMES[settings.aim],
        seed=design.seed,
    )
    return [budget, ants] if settings.max_features else [ants]


def archive_title(member: int, settings: Settings) -> Message:
    if settings.method == "pareto" and (
        member or (settings.is_current and settings.behaviour.has_log_odds)
    ):
        return Message("Pareto archive of member {number}", number=member + 1)
    return Message("Candidates of member {number}", number=member + 1)


def first_objective(settings: Settings) -> str:
    if settings.max_features:
        return Message("Team's smooth accuracy")
    return Message("Smooth accuracy") if settings.behaviour.has_log_odds else AIMS[settings.aim]


def archive(settings: Settings) -> Message:
    points = Message(
        "Each point is a subset of the features, scored by inner cross-validation. The numbers "
        "are subset sizes. Of the grey points, the least accurate fifth is not drawn."
    )
    if not settings.behaviour.has_log_odds:
        return paragraph(points, Message("Of a Pareto archive, the most accurate is chosen."))
    choice = Message(
        "The higher a point, the better the team is with it. Smooth accuracy is 1 minus half the "
        "Brier score: it also rewards being sure when right, and runs higher than accuracy. To the "
        "left, a subset has fewer features."
    )
    if settings.max_features:
        steadiness = Message(
            "While columns are added, a point to the right has columns that many resamples of the "
            "rows chose. With few rows and more columns, height is mostly luck, so the point "
            "furthest to the right is taken."
        )
        return paragraph(points, choice, steadiness)
    return paragraph(points, choice)


def _aim(result: SearchResult) -> str:
    if result.aim != "f1":
        return SCORE_NAMES[result.aim]
    if result.task.positive_class is None:
        return Message("mean F1 over the classes")
    return Message("F1 for “{name}”", name=result.task.positive_class)


def _team(result: SearchResult) -> Message:
    """Name the team, as the subject of a sentence."""
    if not result.design.settings.max_features:
        return Message("A team of {size}", size=result.size)
    return Message(
        "A team of {size} on {n:# column|# columns}", size=result.size, n=len(result.features)
    )


def in_brief(result: SearchResult) -> Message:
    return Message(
        "{team} has {score:.1%} held-out {aim}",
        team=_team(result),
        score=result.score,
        aim=_aim(result),
    )


def headline(result: SearchResult) -> Message:
    n_folds = len(result.folds)
    values = {
        "team": _team(result),
        "score": result.score,
        "n": len(result.rounds[0].held_out),
        "folds": Message("{n} folds", n=n_folds) if n_folds > 1 else Message("one split"),
    }
    if result.aim == "accuracy":
        score = Message(
            "{team} gets {score:.1%} right on {n:# held-out row|# held-out rows} ({folds}), which "
            "had no part in the search.",
            **values,
        )
    else:
        score = Message(
            "{team} gets {score:.1%} {aim} on {n:# held-out row|# held-out rows} ({folds}), which "
            "had no part in the search.",
            aim=_aim(result),
            **values,
        )
    guessing = Message("The largest class has {share:.1%} of them.", share=result.largest_share)
    return paragraph(score, guessing)


def own_score(result: SearchResult) -> Message:
    return Message(
        "The search's own {aim} is {score:.1%}. It comes from the rows that guided the choice of "
        "subsets, so expect the held-out score on new rows, not this one.",
        aim=_aim(result),
        score=result.own_score,
    )


def earlier_method(settings: Settings) -> list[Message]:
    """Say if today's search would choose otherwise, and what the first version got wrong."""
    if settings.is_current:
        return []
    sentences = [Message("An earlier version of the method made this search.")]
    if settings.version == 1 and settings.behaviour.has_log_odds:
        sentences.append(Message("Its model's probabilities can be too sure."))
    if settings.version == 1 and settings.aim == "f1":
        sentences.append(
            Message("It sought the mean F1 over the classes, not the positive class's.")
        )
    return [paragraph(*sentences, Message("Repeat it to use today's method."))]


def plateau(result: SearchResult) -> Message:
    if result.n_built == 1:
        return Message("One member is too few to show where the curve levels off.")
    if result.design.settings.stops_by_itself and result.is_complete:
        return _why_it_stopped(result)
    if result.plateau == result.n_built:
        where = Message(
            "{aim} has not levelled off by {n} members; more may help.",
            aim=AIMS[result.aim],
            n=result.n_built,
        )
    elif result.plateau == 1:
        where = Message(
            "The curve is level from the start: no team clearly beats its first member."
        )
    else:
        where = Message(
            "The curve levels off at {n} members: no larger team is more than one standard error "
            "better.",
            n=result.plateau,
        )
    return paragraph(where, Message("A count picked from this curve scores a little high."))


def _why_it_stopped(result: SearchResult) -> Message:
    if not any(round_.is_enough[0] for round_ in result.rounds):
        return Message(
            "The search stopped at its limit of {n} members; more may help a little.", n=result.size
        )
    return Message(
        "The search stopped at {n} members, since they agree so closely that more could add "
        "little. Each fold stopped at a count of its own, so the held-out score can differ from "
        "the curve's.",
        n=result.size,
    )


def limits(task: Task, design: SearchDesign) -> list[Message]:
    """Say where the table keeps a search from doing all that its design asks for."""
    settings, notes = design.settings, []
    if (size := settings.team_size(task.X.shape[1])) < settings.max_members:
        notes.append(
            Message(
                "The team has {size} members, not {wanted}, since the table has no more subsets "
                "and none is taken twice.",
                size=size,
                wanted=settings.max_members,
            )
        )
    if sampling := _sampling(task, design):
        notes.append(sampling)
    if settings.is_current and tries_learners(settings, design.base is not None, task.X.shape):
        notes.append(
            Message(
                "After the first member, the search pauses to try each learner on many more rows, "
                "which decides what the other members are. Wherever a sample is scored, extra "
                "trees stand in for boosted trees."
            )
        )
    return notes


def _sampling(task: Task, design: SearchDesign) -> Message | None:
    """Say on how many rows subsets are scored and members are trained, unless it is on all."""
    settings, n_rows = design.settings, len(task.y)
    n_scored, n_trained = min(settings.max_search_rows, settings.pool_rows), settings.pool_rows
    if n_rows <= n_scored:
        return None
    scoring = Message(
        "Subsets are scored on a sample of {n_scored:,} of {n_rows:,} rows.",
        n_scored=n_scored,
        n_rows=n_rows,
    )
    if n_rows <= n_trained:
        return scoring
    if settings.max_training_rows or design.base or settings.behaviour.base:
        return Message(
            "Subsets are scored on a sample of {n_scored:,} of {n_rows:,} rows, and each member is "
            "trained on up to {n_trained:,}.",
            n_scored=n_scored,
            n_rows=n_rows,
            n_trained=n_trained,
        )
    has_boosting = tries_learners(settings, False, task.X.shape)
    max_rows = LEARNERS[BOOSTED if has_boosting else "unit-ridge"].max_rows
    if n_rows <= max_rows:
        training = Message(
            "An SVM is then trained on {n:,}, and some other learners on all of them.", n=n_trained
        )
    else:
        training = Message(
            "An SVM is then trained on {n:,}, and some other learners on up to {max_rows:,}.",
            n=n_trained,
            max_rows=max_rows,
        )
    return paragraph(scoring, training)


def duration(seconds: float) -> Message:
    """Give a rough length of time, no more exact than an estimate deserves."""
    if seconds < 57:
        return Message("{n} s", n=max(5, 5 * round(seconds / 5)))
    if seconds < 90 * 60:
        return Message("{n} min", n=round(seconds / 60))
    if seconds < 48 * 3600:
        return Message("{n} h", n=round(seconds / 3600))
    return Message("{n:,.0f} days", n=seconds / 86400)
