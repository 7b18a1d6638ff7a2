"""A team of the user's own models, applied to those models' predictions for a test set."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ensdiv_core.errors import InputError
from ensdiv_core.models.own_predictions import ModelColumns
from ensdiv_core.tables.beside import beside
from ensdiv_core.tables.joining import NamedFile, join_files
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import Table, read_with
from ensdiv_core.team.review import ChosenTeam
from ensdiv_core.words import letters_of, listed


def blend(
    chosen: ChosenTeam, models: Sequence[ModelColumns], files: Sequence[NamedFile], options: Options
) -> pd.DataFrame:
    """The team's label and probabilities, and beside them the columns that are no model's.

    The test predictions are in one file, or in a file for each model. Only members are needed.
    """
    members = [model for model in models if model.name in chosen.names]
    needed = [column for member in members for column in member.columns]
    table = _read(files, options, needed)
    sources = _sources(table, needed)
    if absent := [f"“{column}”" for column in needed if column not in sources]:
        raise InputError(
            f"The test predictions lack {listed(absent)}. They have "
            f"{listed([f'“{name}”' for name in table.frame], 6)}. Name their columns, or their "
            "files, as those that the team was chosen on."
        )
    frame = pd.DataFrame({column: table.frame[source] for column, source in sources.items()})
    classes = chosen.review.predictions.task.classes
    probabilities = chosen.combiner.combine(np.array([m.read(frame, classes) for m in members]))
    are_shares = chosen.combiner.vote == "hard" or not all(m.has_probabilities for m in members)
    heading = "vote_share" if are_shares and chosen.combiner.vote != "stacked" else "probability"
    answers = pd.DataFrame(probabilities, columns=[f"{heading}_{name}" for name in classes])
    answers.insert(0, "prediction", np.array(classes)[probabilities.argmax(axis=1)])
    of_models = _sources(table, [column for model in models for column in model.columns])
    return beside(answers, table.typed.drop(columns=list(of_models.values())))


def _read(files: Sequence[NamedFile], options: Options, needed: Sequence[str]) -> Table:
    if len(files) == 1:
        table = read_with(files[0][1], options, may_have_one_column=True)
        if _sources(table, needed):
            return table
        # It may be the file of a team's only member, whose name its columns are yet to get.
        joined = read_with(join_files(files, options), Options(), may_have_one_column=True)
        return joined if _sources(joined, needed) else table
    return read_with(join_files(files, options), Options(), may_have_one_column=True)


def _sources(table: Table, wanted: Sequence[str]) -> dict[str, str]:
    """For each wanted column that is there, its name there. Case and punctuation may differ."""
    by_letters = {letters_of(name): name for name in table.frame if name not in wanted}
    found = {
        name: name if name in table.frame else by_letters.get(letters_of(name)) for name in wanted
    }
    return {name: source for name, source in found.items() if source is not None}
