"""What a model relies on, why a row gets its answer, and where it fails, in words."""

import numpy as np
import pandas as pd

from ensdiv_core.messages import listed
from ensdiv_core.team.reasons.columns import Value
from ensdiv_core.team.reasons.contributions import MIN_CONTRIBUTION, N_REASONS
from ensdiv_core.team.reasons.importance import Importance
from ensdiv_core.team.reasons.misses import DOUBTFUL, Misses, Rule
from ensdiv_core.words import counted

CONTRIBUTIONS = (
    "A value's contribution is how far the probability would fall if that value alone were "
    "replaced by typical ones. It says what the model does, and not what causes the outcome."
)


def value(cell: Value) -> str:
    if cell is None:
        return "missing"
    return cell if isinstance(cell, str) else f"{cell:.10g}"


def reliance(found: Importance) -> str:
    clear = [f"“{each.columns[0]}”" for each in found.single if each.is_clear]
    if not clear:
        return "No single feature clearly matters to the model on these rows."
    return (
        f"The model relies most on {listed(clear[:3])}. "
        f"Of {counted(len(found.single), 'feature')}, "
        f"{counted(len(clear), 'clearly matters', 'clearly matter')}."
    )


def reliance_grounds(found: Importance) -> str:
    words = (
        f"Each feature was shuffled among {counted(found.n_rows, 'row')} that the members were "
        "not trained on. Its permutation importance is how much the Brier score, the squared "
        "error of the probabilities, then rises. The lines are 95% intervals over the rows."
    )
    if found.n_columns > len(found.single):
        words += (
            f" Of the model's {found.n_columns:,} features, only the {len(found.single)} that "
            "extra trees rank highest on all rows were tried."
        )
    return words


def shared_credit(found: Importance, most: int = 3) -> list[str]:
    alone = {each.columns[0]: each.team for each in found.single}
    return [
        f"{listed([f'“{name}”' for name in group.columns], 8)} are correlated, so judge them as "
        f"one group. Shuffled together, their importance is {group.team:.3g}; the highest of any "
        f"one alone is {max(alone[name] for name in group.columns):.3g}."
        for group in found.correlated
        if group.is_clear
    ][:most]


def members_note(found: Importance) -> str:
    words = "Members that rely on different features tend to miss different rows."
    if found.are_members_of_one_fold:
        words += " Each fold's search finds other members, so these are those of one fold."
    return words


def with_cell(name: str, cell: str) -> str:
    return f"{name} = {cell}" if cell.strip() else f"{name} is missing"


def reasons(contributions: pd.DataFrame, typed: pd.DataFrame) -> pd.DataFrame:
    """For each row, the values that contribute most to its prediction, as they are `typed`."""
    names, sizes = list(contributions.columns), contributions.to_numpy()
    cells = typed[names].fillna("").to_numpy(object)
    strongest = np.argsort(-sizes, axis=1, kind="stable")[:, :N_REASONS]
    texts = [
        [
            f"{with_cell(names[at], cells[row, at])} (+{100 * sizes[row, at]:.1f} points)"
            for at in columns
            if sizes[row, at] >= MIN_CONTRIBUTION
        ]
        for row, columns in enumerate(strongest)
    ]
    headings = [f"reason_{number + 1}" for number in range(N_REASONS)]
    padded = [
        [*(row or ["no single value stands out"]), *[""] * N_REASONS][:N_REASONS] for row in texts
    ]
    return pd.DataFrame(padded, contributions.index, headings)


def missed_by_all(found: Misses) -> str:
    n_missed, n_rows = found.is_missed.sum(), len(found.is_missed)
    if not n_missed:
        return "There is no row that every member misses."
    common = "" if found.rules else " They have nothing clear in common."
    share = f"{n_missed / n_rows:.1%}"
    return f"Every member misses {n_missed:,} of the {n_rows:,} rows ({share}).{common}"


def what_a_miss_is(found: Misses) -> str:
    held_out = found.held_out
    if held_out.picked_by == "search" and held_out.aim != "accuracy":
        return (
            "A member misses a row if it predicts a wrong class. With this aim, members predict a "
            "rare class more often, so they miss more rows of the common class."
        )
    return "A member misses a row if its most likely class is wrong, whatever your goal is."


def _rule(rule: Rule) -> str:
    return ", and ".join(f"{c.column} {c.relation} {value(c.value)}" for c in rule.conditions)


def rules(found: Misses) -> pd.DataFrame:
    lines = [
        (_rule(rule), rule.n_rows, rule.n_missed, f"{rule.n_missed / rule.n_rows:.0%}")
        for rule in found.rules
    ]
    return pd.DataFrame(lines, columns=["Rows where", "Rows", "Missed by all", "Share"])


def doubtful(found: Misses) -> str:
    if not len(found.doubtful):
        return "No label looks wrong."
    return (
        f"{counted(len(found.doubtful), 'label looks', 'labels look')} wrong: every member misses "
        f"the row, and the model gives its label less than {DOUBTFUL:.0%}. Check each one before "
        f"you change it: about {found.n_doubtful_by_chance:,.0f} would look this wrong by chance."
    )
