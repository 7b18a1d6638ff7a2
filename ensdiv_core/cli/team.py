"""`ensdiv team`"""

import codecs
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

from msgspec import structs
from typer import Option

from ensdiv_core.candidates.keys import NAMES
from ensdiv_core.candidates.learner import is_to_be_tuned
from ensdiv_core.candidates.schedule import Threads
from ensdiv_core.cli import goals
from ensdiv_core.cli.classifiers import ClassifierFlags, Predicted
from ensdiv_core.cli.options import (
    Files,
    Json,
    ReadingFlags,
    Report,
    Save,
    TaskFlags,
    TimeLimit,
    deadline_of,
    naming,
    one_of,
    source_of,
)
from ensdiv_core.cli.output import (
    notify,
    print_csv,
    print_json,
    report_file,
    this_command,
    write_file,
)
from ensdiv_core.errors import InputError
from ensdiv_core.learners.registry import META_LEARNERS
from ensdiv_core.messages import Message, tr
from ensdiv_core.present.decision.report import with_decision
from ensdiv_core.present.diversity.predictions import scope
from ensdiv_core.present.files.csv import to_csv
from ensdiv_core.present.model_terms import with_goal
from ensdiv_core.present.team import advice
from ensdiv_core.present.team import sentences as wording
from ensdiv_core.present.team.report import team_report
from ensdiv_core.present.team.score_sheet import about_the_file, scores_table
from ensdiv_core.present.team.tables import leaderboard_cells
from ensdiv_core.present.team.training import tuned_settings, tuned_table
from ensdiv_core.runs import queue
from ensdiv_core.tables.joining import named_files
from ensdiv_core.tables.layout import Layout
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import read_bytes
from ensdiv_core.tables.task import Task
from ensdiv_core.team.aims import TEAM_AIMS
from ensdiv_core.team.blend import blend
from ensdiv_core.team.score_sheet import ScoreSheet, on_folds, on_test_file
from ensdiv_core.team.suggestions import SUGGESTIONS
from ensdiv_core.team_model.combiner import VOTES
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.workflows.model import train_model
from ensdiv_core.workflows.team import TeamChoice, TeamSpec, choose_team
from ensdiv_core.workflows.test_file import LabelledRows, every_candidate

# The time that the libraries took to load shows how fast the machine is. These are shares of it.
_TO_EXIT, _TO_WRITE_A_FILE = 0.25, 0.45
_VOTE_NAMES = {
    "hard": Message("hard vote"),
    "soft": Message("soft vote"),
    "weighted": Message("weighted vote"),
    "stacked": Message("stacked vote"),
}


def team(
    files: Files,
    task_flags: TaskFlags,
    classifier_flags: ClassifierFlags,
    reading: ReadingFlags,
    goal_flags: goals.GoalFlags,
    rule: Annotated[str, one_of(list(SUGGESTIONS))] = TeamSpec.rule,
    member: Annotated[
        list[str] | None,
        Option(help=Message("Pick this classifier as a member yourself. May be repeated.")),
    ] = None,
    vote: Annotated[
        str | None,
        Option(
            help=Message(
                "One of: {options}. The default is weighted. It is hard for predictions that are "
                "only labels, and with --tutorial.",
                options=list(VOTES),
            )
        ),
    ] = None,
    meta_learner: Annotated[
        str | None,
        Option(
            help=Message(
                "Stack the members, with this classifier as the last step. One of: {options}.",
                options=list(META_LEARNERS),
            )
        ),
    ] = None,
    aim: Annotated[
        str | None,
        Option(
            help=Message(
                "One of: {options}. Costs make the default log loss, and another goal AUC. With no "
                "goal it is log loss for a weighted or stacked vote of probabilities, and "
                "otherwise accuracy.",
                options=list(TEAM_AIMS),
            )
        ),
    ] = None,
    set_aside: Annotated[
        bool,
        Option(
            "--set-aside",
            help=Message("Choose the team on 70% of the rows, and test it on the other 30%."),
        ),
    ] = False,
    apply: Annotated[
        list[Path] | None,
        Option(
            help=Message(
                "Blend your models' predictions for a test set, which this file holds. May be "
                "repeated."
            )
        ),
    ] = None,
    output: Annotated[
        Path | None, Option(help=Message("Write the blend here, instead of to standard output."))
    ] = None,
    test: Annotated[
        Path | None,
        Option(
            help=Message(
                "Also score every classifier and the team on the labelled rows of this file. "
                "Nothing is chosen on them."
            )
        ),
    ] = None,
    time_limit: TimeLimit = None,
    save: Save = None,
    report: Report = None,
    as_json: Json = False,
) -> None:
    deadline = deadline_of(time_limit)
    to_finish = deadline.spent * (_TO_EXIT + _TO_WRITE_A_FILE * (bool(save) + bool(report)))
    # A command keeps no record of the rows set aside. They are a fair check of --member only if
    # they did not guide that pick.
    spec = TeamSpec(vote, aim, rule, member or (), set_aside, meta_learner=meta_learner)
    spec.check()
    if output and not apply:
        raise InputError("--output is for the blend of test predictions. Name them with --apply.")
    if apply and as_json and not output:
        raise InputError("JSON and the blend cannot both be printed. Add --output FILE.")
    table = reading.read(*files)
    are_own = classifier_flags.are_own(table, task_flags, len(files))
    task = task_flags.task(table, are_own)
    spec, to_blend = replace(spec, goal=goal_flags.goal(task)), named_files(apply or ())
    _check_flags_suit_the_table(are_own, save, test, apply)
    test_rows = _read_test_file(test, task, table.layout) if test else None

    if are_own:
        predicted = classifier_flags.read(task, task_flags)
    else:
        spec = replace(spec, members=[NAMES.get(name, name) for name in spec.members])
        wanted = spec.candidates_for(classifier_flags.spec)
        if wanted.tune and not any(map(is_to_be_tuned, wanted.candidates())):
            notify([Message("These classifiers tune themselves, so --tune changes nothing.")])
        if deadline.is_set:
            # For a test file, every candidate is trained a second time.
            to_choose = deadline.sooner(to_finish + (deadline.left / 2 if test else 0))
            predicted = classifier_flags.train_in_time(task, wanted, spec, to_choose)
        else:
            source = source_of(files[0], table, task_flags, reading)
            predicted = classifier_flags.train(task, wanted, source)

    choice = choose_team(predicted.predictions, spec)
    chosen, outcome = choice.chosen, choice.outcome
    sheets = {"scores": on_folds(chosen, spec.goal)}
    tested = test_file = None
    if test_rows:
        everyone = every_candidate(chosen.review.predictions, predicted.candidates)
        tested = train_model(task, everyone, table.layout)
        test_file = test_rows.predicted_by(tested)
        sheets["test_scores"] = on_test_file(chosen, spec.goal, test_file)

    if as_json:
        print_json(_as_json(choice, predicted, sheets))
    elif apply and not output:  # The blend takes the standard output.
        notify([_as_text(choice, predicted, sheets)])
    else:
        print(_as_text(choice, predicted, sheets))
    if apply:
        blended = blend(chosen, predicted.models, to_blend, reading.options(), outcome.own_decision)
        if output:
            write_file(output, to_csv(blended))
        else:
            print_csv(to_csv(blended).removeprefix(codecs.BOM_UTF8))
    if save:
        model = _train_model(task, table.layout, choice, predicted, tested)
        write_file(save, with_goal(model, outcome).to_bytes())
    if report:
        page = team_report(
            files[0].name, chosen, predicted.candidates, this_command(), spec.goal, test_file
        )
        write_file(report, report_file(with_decision(page, outcome), report))
    notify(filter(None, [deadline.overrun()]))


def _check_flags_suit_the_table(
    are_own: bool, save: Path | None, test: Path | None, apply: list[Path] | None
) -> None:
    if are_own and save:
        raise InputError("A table of predictions holds no model to save. Leave out --save.")
    if are_own and test:
        raise InputError(
            "A table of predictions holds no model to test. Leave out --test, or blend your "
            "models' test predictions with --apply."
        )
    if apply and not are_own:
        raise InputError(
            "--apply blends your own models' predictions. If the table holds such "
            "predictions, add --predictions. To predict new rows, use --save and then "
            "ensdiv predict."
        )


def _read_test_file(path: Path, task: Task, layout: Layout) -> LabelledRows:
    with naming(path):
        rows = LabelledRows.read(path.name, read_bytes(path), Options(), task, layout)
    notify(about_the_file(path.name, rows.notices))
    return rows


def _train_model(
    task: Task, layout: Layout, choice: TeamChoice, predicted: Predicted, tested: SavedModel | None
) -> SavedModel:
    """Give the model to save. `tested` holds every candidate, if they were scored on a file."""
    recipe = choice.chosen.recipe(predicted.candidates)
    notify(recipe.sampling(len(task.y)))
    if tested:  # The file must hold the very models that were tested.
        by_name = {member.name: member.trained for member in tested.team.members}
        members = [by_name[name] for name in choice.chosen.names]
        return train_model(task, recipe, layout, recipe.team_of(members))
    if predicted.in_time:
        with Threads.started(queue.cores_per_run()) as threads:
            trained = predicted.in_time.train(choice, threads)
        notify(trained.notices)
        return train_model(task, recipe, layout, trained.model)
    return train_model(task, recipe, layout)


def _as_text(choice: TeamChoice, predicted: Predicted, sheets: Mapping[str, ScoreSheet]) -> str:
    chosen, review = choice.chosen, choice.chosen.review
    tables = [*map(scores_table, sheets.values()), tuned_table(predicted.candidates)]
    lines = [
        advice.answer(chosen).in_full,
        tr(
            "Team: {members} ({vote}). Best single classifier: {best_single}.",
            members=wording.members(chosen),
            vote=_VOTE_NAMES[review.vote],
            best_single=review.predictions.title(review.best_single),
        ),
        *filter(None, [wording.how_it_votes(chosen)]),
        advice.grounds(chosen),
        scope(review.predictions),
        wording.decomposition(chosen.decomposition),
        *goals.as_sentences(choice.outcome),
        "",
        leaderboard_cells(chosen).to_string(index=False),
        wording.leaderboard_note(chosen),
    ]
    for table in filter(None, tables):
        lines += ["", table.title, table.cells.to_string(index=False), table.note]
    return "\n".join(map(str, lines))


def _sheet_as_json(sheet: ScoreSheet) -> dict[str, object]:
    *classifiers, team = sheet.scores.join(sheet.spread.add_suffix("_sd")).to_dict("records")
    return {
        "rows": len(sheet.truth),
        "team": team,
        "classifiers": dict(zip(sheet.chosen.review.predictions.names, classifiers, strict=True)),
        "confusion": sheet.confusion.tolist(),
    }


def _as_json(
    choice: TeamChoice, predicted: Predicted, sheets: Mapping[str, ScoreSheet]
) -> dict[str, object]:
    chosen = choice.chosen
    review, verdict = chosen.review, chosen.verdict
    scores = {"team": verdict.team_score, "best_single": verdict.single_score}
    accuracies = {"team": verdict.team_accuracy, "best_single": verdict.single_accuracy}
    classes = review.predictions.task.classes
    return {
        "members": chosen.names,
        "weights": None if chosen.meta_learner else chosen.weights.to_dict(),
        "meta_learner": chosen.meta_learner,
        "intercepts": dict(zip(classes, chosen.combiner.intercepts, strict=False)),
        "inverse_temperatures": chosen.inverse_temperatures.to_dict(),
        "best_single": review.best_single,
        "vote": review.vote,
        "aim": review.aim,
        "held_out": scores if verdict.is_held_out else dict.fromkeys(scores),
        "accuracy": accuracies if verdict.is_held_out else dict.fromkeys(accuracies),
        "while_choosing": {"team": chosen.score, "best_single": review.cross_fit.best_single.value},
        "difference": asdict(verdict.difference),
        "verdict": verdict.outcome,
        "advice": verdict.advice,
        "chance": verdict.guessing.score,
        "basis": verdict.basis,
        "leaderboard": [asdict(line) for line in chosen.leaderboard],
        **{key: _sheet_as_json(sheet) for key, sheet in sheets.items()},
        "tuned": tuned_settings(predicted.candidates),
        **goals.as_json(choice.outcome),
        "time_limit": predicted.in_time and structs.asdict(predicted.in_time.omissions),
    }
