"""Which features the model relies on, and why it decides one of the table's rows as it does."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.reasons import figures
from ensdiv_core.present.reasons import sentences as wording
from ensdiv_core.runs.kinds import importances
from ensdiv_core.runs.kinds.refits import Refit
from ensdiv_core.tables.date_parts import feature_title
from ensdiv_core.team.held_out import HeldOut
from ensdiv_core.team.reasons.importance import N_EFFECTS, Importance
from pages.parts.common import charts, runs, text, workspace
from pages.parts.common.choices import Text
from pages.parts.last_steps import decide, one_row, probabilities, take_away
from pages.parts.last_steps.subject import Subject


def show(subject: Subject) -> None:
    if subject.refit is None:
        st.write(
            tr("Reasons need the features and the models, and this table has only predictions.")
        )
    elif subject.is_growing:
        st.write(str(take_away.STILL_GROWING))
    elif held_out := subject.held_out():
        _features(subject, held_out, subject.refit)
        text.folded("fold-rows", tr("Why this row"), partial(_rows, subject, held_out))


def _features(subject: Subject, held_out: HeldOut, refit: Refit) -> None:
    assert subject.training is not None
    run = importances.start(subject.training, refit.file, refit.recipe, held_out.members.rows)
    if measured := importances.load(workspace.store(), run):
        importance(measured)
        for effect in (effect for effect in measured.effects if effect.is_text):
            text.say(paragraph(*wording.telling_words(effect, subject.task.classes)))
        _effects(measured, subject)
    else:
        runs.wait_for(run)


def importance(measured: Importance) -> None:
    with st.container(key="reliance", gap=None):
        st.markdown(f"**{text.plain(wording.reliance(measured))}**")
        text.aside(wording.reliance_grounds(measured))
    left, right = st.columns(2, gap="medium")
    with left:
        charts.show(
            figures.importance_chart(measured), tr("What the model relies on"), "importance"
        )
    if len(measured.members) > 1:
        with right:
            chart = figures.member_importance_chart(measured)
            charts.show(chart, tr("What each member relies on: bluer is more"), "member-importance")
            text.aside(wording.members_note(measured))
    for sentence in wording.shared_credit(measured):
        text.say(sentence)


def _effects(measured: Importance, subject: Subject) -> None:
    classes, of_class = subject.task.classes, probabilities.class_in_view(subject)
    title = tr("How the probability of “{name}” moves with a value", name=classes[of_class])
    st.markdown(
        f"**{text.plain(title)}**",
        help=tr(
            "This is the mean probability if every row had that value, and all else stayed. "
            "It shows what the model does, and not what causes the outcome."
        ),
    )
    highest = max(row[of_class] for effect in measured.effects for row in effect.probabilities)
    for number, place in enumerate(st.columns(N_EFFECTS)[: len(measured.effects)]):
        effect = measured.effects[number]
        with place:
            chart = figures.effect_chart(effect, classes, of_class, (0, 1.08 * highest))
            charts.show(chart, feature_title(effect.column), f"effect-{number}")


def _rows(subject: Subject, held_out: HeldOut) -> None:
    typed, members = subject.typed, held_out.members
    search_box = Text(f"{subject.prefix}-row", Message("Find a row"), "")
    wanted = search_box.draw(320, tr("An id, or any other cell")).strip()
    positions = np.arange(len(members.rows))
    if wanted:
        holds_it = typed.apply(lambda cells: cells.str.strip() == wanted).any(axis=1)
        positions = positions[holds_it[subject.task.X.index[members.rows]].to_numpy()]
    first = positions[np.argsort(members.rows[positions])[: one_row.MAX_ROWS]]
    if not len(first):
        st.write(tr("No cell of the rows in view holds exactly that."))
        return
    st.caption(tr("Click a row for its reasons."))
    rows = members.show_rows(first, [], typed.drop(columns=subject.task.label, errors="ignore"))
    explain_clicked(subject, held_out, rows, "table-rows")


def explain_clicked(subject: Subject, held_out: HeldOut, rows: pd.DataFrame, key: str) -> None:
    """Draw some of the table's `rows`, numbered from 1, and explain the one that is clicked."""
    number = one_row.clicked(rows, key)
    if number is None or subject.refit is None or subject.is_growing:
        return
    run = subject.refit.start(workspace.store(), workspace.owner())
    if not run.n_steps:
        runs.wait_for(run)
        return
    task, row = subject.task, number - 1
    model = take_away.loaded(run, decide.outcome_of(subject))
    [position] = np.flatnonzero(task.X.index[held_out.members.rows] == row)
    truth, members = held_out.truth[position], held_out.members
    n_right = members.diversity.right[position].sum()
    note = Message(
        "This is the saved model, which was trained on this row and may remember it. Without the "
        "row, its true class, “{name}”, got a probability of {probability:.1%}, and {n_right} of "
        "{n_members} members named it.",
        name=task.classes[truth],
        probability=held_out.probabilities[position, truth],
        n_right=n_right,
        n_members=len(members.names),
    )
    X = task.X.loc[[row], model.card.schema.features]
    one_row.reasons(model, X, subject.typed.loc[row], number, note)
