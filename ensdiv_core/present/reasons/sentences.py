"""What a model relies on, why a row gets its answer, and where it fails, in words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ensdiv_core.messages import Message, listed, paragraph, quoted, tr
from ensdiv_core.tables.date_parts import POSITION, DatePart, as_date, feature_title
from ensdiv_core.team.reasons.importance import Effect, Importance
from ensdiv_core.team.reasons.misses import DOUBTFUL, Condition, Misses
from ensdiv_core.team_model.card import Value

CONTRIBUTIONS = Message(
    "A value's contribution is how far the probability would fall if that value alone were "
    "replaced by typical ones. It says what the model does, and not what causes the outcome."
)
_MAX_GROUPS = 3


def value(cell: Value, feature: str = "") -> str:
    """Write a value. If its `feature` is the position of a date, it is written as a date."""
    if cell is None:
        return tr("missing")
    if isinstance(cell, str):
        return cell
    if part := DatePart.named(feature):
        return as_date(cell) if part.part == POSITION else f"{round(cell, 1):g}"
    return f"{cell:.10g}"


def reliance(importance: Importance) -> Message:
    clear = [feature_title(each.columns[0]) for each in importance.single if each.is_clear]
    if not clear:
        return Message("No single feature clearly matters to the model on these rows.")
    return Message(
        "The model relies most on {names}. Of {n_features:# feature|# features}, "
        "{n_clear:# clearly matters|# clearly matter}.",
        names=quoted(clear[:3]),
        n_features=len(importance.single),
        n_clear=len(clear),
    )


def reliance_grounds(importance: Importance) -> Message:
    method = Message(
        "Each feature was shuffled among {n:# row|# rows} that the members were not trained on. "
        "Its permutation importance is how much the Brier score, the squared error of the "
        "probabilities, then rises. The lines are 95% intervals over the rows.",
        n=importance.n_rows,
    )
    if importance.n_columns <= len(importance.single):
        return method
    limit = Message(
        "Of the model's {n_features:,} features, only the {n_tried} that extra trees rank highest "
        "on all rows were tried.",
        n_features=importance.n_columns,
        n_tried=len(importance.single),
    )
    return paragraph(method, limit)


def telling_words(effect: Effect, classes: Sequence[str]) -> list[Message]:
    """Say for which class each of a text's most telling words speaks."""
    probabilities = np.array(effect.probabilities)
    favoured = (probabilities - probabilities.mean(axis=0)).argmax(axis=1)
    by_class = pd.Series(effect.values).dropna().groupby(pd.Series(favoured))
    return [
        Message(
            "In “{column}”, these words speak for “{name}”: {words}.",
            column=effect.column,
            name=classes[label],
            words=listed(quoted(words), 10),
        )
        for label, words in by_class
    ]


def shared_credit(importance: Importance) -> list[Message]:
    """Give a sentence for each of the first groups of correlated features that clearly matter."""
    alone = {each.columns[0]: each.team for each in importance.single}
    groups = [group for group in importance.correlated if group.is_clear]
    return [
        Message(
            "{names} are correlated, so judge them as one group. Shuffled together, their "
            "importance is {together:.3g}; the highest of any one alone is {alone:.3g}.",
            names=listed(quoted(map(feature_title, group.columns)), 8),
            together=group.team,
            alone=max(alone[name] for name in group.columns),
        )
        for group in groups[:_MAX_GROUPS]
    ]


def members_note(importance: Importance) -> Message:
    lesson = Message("Members that rely on different features tend to miss different rows.")
    caveat = Message("Each fold's search finds other members, so these are those of one fold.")
    return paragraph(lesson, caveat) if importance.are_members_of_one_fold else lesson


def missed_by_all(misses: Misses) -> Message:
    n_missed, n_rows = misses.is_missed.sum(), len(misses.is_missed)
    if not n_missed:
        return Message("There is no row that every member misses.")
    count = Message(
        "Every member misses {n_missed:,} of the {n_rows:,} rows ({share:.1%}).",
        n_missed=n_missed,
        n_rows=n_rows,
        share=n_missed / n_rows,
    )
    if misses.rules:
        return count
    return paragraph(count, Message("They have nothing clear in common."))


def what_a_miss_is(misses: Misses) -> Message:
    held_out = misses.held_out
    if held_out.picked_by == "search" and held_out.aim != "accuracy":
        return Message(
            "A member misses a row if it predicts a wrong class. With this aim, members predict a "
            "rare class more often, so they miss more rows of the common class."
        )
    return Message(
        "A member misses a row if its most likely class is wrong, whatever your goal is."
    )


def _condition(condition: Condition) -> str:
    column, cell = feature_title(condition.column), value(condition.value, condition.column)
    if condition.value is None:
        return tr("{column} is missing", column=column)
    if condition.relation == "is":
        return tr("{column} is {value}", column=column, value=cell)
    if condition.relation == "is not":
        return tr("{column} is not {value}", column=column, value=cell)
    if condition.relation == "is above":
        return tr("{column} is above {value}", column=column, value=cell)
    return tr("{column} is at most {value}", column=column, value=cell)


def rules(misses: Misses) -> pd.DataFrame:
    lines = [
        (
            tr(", and ").join(map(_condition, rule.conditions)),
            rule.n_rows,
            rule.n_missed,
            f"{rule.n_missed / rule.n_rows:.0%}",
        )
        for rule in misses.rules
    ]
    headings = [tr("Rows where"), tr("Rows"), tr("Missed by all"), tr("Share")]
    return pd.DataFrame(lines, columns=headings)


def doubtful(misses: Misses) -> Message:
    if not len(misses.doubtful):
        return Message("No label looks wrong.")
    return Message(
        "{n:# label looks|# labels look} wrong: every member misses the row, and the model gives "
        "its label less than {limit:.0%}. Check each one before you change it: about "
        "{n_by_chance:,.0f} would look this wrong by chance.",
        n=len(misses.doubtful),
        limit=DOUBTFUL,
        n_by_chance=misses.n_doubtful_by_chance,
    )
