"""A team of the user's own models, applied to those models' predictions for a test set."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from ensdiv_core.candidates.model_columns import (
    LABEL_AND_PROBABILITY,
    ModelColumns,
    labels_with_their_probability,
)
from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, listed, quoted
from ensdiv_core.tables.beside import beside
from ensdiv_core.tables.joining import NamedFile, join_tables, read_files
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.predicted import bare_name, class_of_probability, without_part
from ensdiv_core.tables.reading import Table, read_with
from ensdiv_core.tables.truth import could_be_probabilities
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.team_model.decisions import Decision
from ensdiv_core.words import letters_of

_OTHER_SCALES = {"percentages": Message("percentages"), "log-odds": Message("log-odds")}
_TOO_UNLIKELY = 1e-6
"""Far below any usual level, since a test set may differ from the rows that chose the team."""


def blend(
    chosen: ChosenTeam,
    models: Sequence[ModelColumns],
    files: Sequence[NamedFile],
    options: Options,
    decision: Decision | None = None,
) -> pd.DataFrame:
    """Give the team's label and probabilities, and beside them the columns that are no model's.

    The test predictions are in one file, or in a file for each model. Only members are needed.
    A `decision` takes the place of the aim's.
    """
    members = [model for model in models if model.name in chosen.names]
    needed = [column for member in members for column in member.columns]
    task = chosen.review.predictions.task
    classes = task.classes
    file_names = [name for name, _ in files]
    if len(files) > 1:
        tables = read_files(files, options)
    else:
        tables = [read_with(files[0][1], options, may_have_one_column=True)]
    table = _as_one_table(file_names, tables, models, needed, classes)
    sources = _sources(table, models, classes)
    if absent := quoted(column for column in needed if column not in sources):
        raise InputError(
            "The test predictions lack {absent}. They have {present}. Give their columns, or "
            "their files or folders, the names that the team was chosen with.",
            absent=listed(absent),
            present=listed(quoted(table.frame), 6),
        )
    frame = pd.DataFrame({column: table.frame[sources[column]] for column in needed})
    for member in members:
        _check_scale(member, task.X, frame)
    _check_class(members, file_names, tables, classes)
    combiner, decision = chosen.vote.deciding(decision)
    probabilities = combiner.combine(np.array([m.read(frame, classes) for m in members]))
    are_shares = combiner.vote == "hard" or not all(m.has_probabilities for m in members)
    heading = "vote_share" if are_shares and combiner.vote != "stacked" else "probability"
    answers = pd.DataFrame(probabilities, columns=[f"{heading}_{name}" for name in classes])
    answers.insert(0, "prediction", np.array(classes)[decision.decide(probabilities)])
    return beside(answers, table.typed.drop(columns=list(sources.values())))


def file_models(models: Sequence[ModelColumns]) -> list[str]:
    """Give the names by which the models' files go. One file may hold several models."""
    return list(dict.fromkeys(model.columns[0].partition(": ")[0] for model in models))


def _check_scale(model: ModelColumns, known: pd.DataFrame, new: pd.DataFrame) -> None:
    """Refuse probabilities where percentages or log-odds are expected, since they would pass."""
    if model.form not in _OTHER_SCALES:
        return
    was_within, is_within = (
        table[list(model.columns)].apply(pd.to_numeric, errors="coerce").stack().between(0, 1)
        for table in (known, new)
    )
    share_within = (was_within.sum() + 1) / (len(was_within) + 2)
    if is_within.all() and share_within ** len(is_within) < _TOO_UNLIKELY:
        raise InputError(
            "The team was chosen on {scale} from “{model}”, but its test predictions all lie "
            "between 0 and 1. Give both on the same scale.",
            scale=_OTHER_SCALES[model.form],
            model=model.name,
        )


def _check_class(
    members: Sequence[ModelColumns],
    file_names: list[str],
    tables: Sequence[Table],
    classes: Sequence[str],
) -> None:
    """Refuse a file whose one column of probabilities is named for the other class, as prob_0."""
    expected = next((m.probability_of for m in members if m.probability_of is not None), None)
    if expected is None:
        return
    for file_name, table in zip(file_names, tables, strict=True):
        named = {class_of_probability(name, classes): name for name in table.frame}
        if expected not in named and (other := named.get(1 - expected)):
            raise InputError(
                "The team was chosen on the probability of “{expected}”, but {file_name} has "
                "“{other}”. Give the probability of the same class.",
                expected=classes[expected],
                file_name=file_name,
                other=other,
            )


def _as_one_table(
    file_names: list[str],
    tables: Sequence[Table],
    models: Sequence[ModelColumns],
    needed: Sequence[str],
    classes: Sequence[str],
) -> Table:
    def joined() -> Table:
        data = join_tables(file_names, tables, known=file_models(models))
        return read_with(data, Options(), may_have_one_column=True)

    def has_a_member(table: Table) -> bool:
        return bool(_sources(table, models, classes).keys() & needed)

    if len(tables) > 1:
        return joined()
    [table] = tables
    if has_a_member(table):
        return table
    # It may be the file of a team's only member, whose name its columns are yet to get.
    named = joined()
    return named if has_a_member(named) else table


def _sources(
    table: Table, models: Sequence[ModelColumns], classes: Sequence[str]
) -> dict[str, str]:
    """Give the table's name for each of the models' columns that it has.

    Names are compared ever more loosely, and a match counts only if it is the only one.
    """
    owners = {column: model for model in models for column in model.columns}
    sources = dict[str, str]()
    pairs = labels_with_their_probability(table.frame, classes)
    of_a_label = {pair.columns[1] for pair in pairs}

    def has_the_form(name: str, column: str) -> bool:
        model, values = owners[column], table.frame[name]
        if column == model.label_column:
            return not could_be_probabilities(values)
        if model.form in _OTHER_SCALES:
            return values.dtype.kind in "iuf"
        is_of_a_label = model.form == LABEL_AND_PROBABILITY
        return could_be_probabilities(values) and (name in of_a_label) == is_of_a_label

    def match(plain: Callable[[str], str], checks_form: bool) -> None:
        free = {name: plain(name) for name in table.frame if name not in sources.values()}
        wanted = {column: plain(column) for column in owners if column not in sources}
        for column, key in wanted.items():
            alike = [name for name in free if free[name] == key]
            if checks_form:
                alike = [name for name in alike if has_the_form(name, column)]
            if key and len(alike) == 1 and list(wanted.values()).count(key) == 1:
                sources[column] = alike[0]

    match(str, checks_form=False)
    match(letters_of, checks_form=False)
    match(lambda name: letters_of(without_part(name)), checks_form=False)
    # From here on, a model's labels and its probabilities have the same name.
    match(lambda name: letters_of(bare_name(name)), checks_form=True)
    match(_file_of, checks_form=True)
    return sources


def _file_of(column: str) -> str:
    """Give the letters of the file that a column came from.

    In joined files, a column's name starts with the name of its file's model.
    """
    return letters_of(column.partition(": ")[0])
