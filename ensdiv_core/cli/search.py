"""`ensdiv search`"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Annotated

import pandas as pd
from typer import Option

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.cli import goals
from ensdiv_core.cli.options import (
    File,
    Json,
    ReadingFlags,
    Report,
    Save,
    Seed,
    TaskFlags,
    TimeLimit,
    deadline_of,
    one_of,
    source_of,
)
from ensdiv_core.cli.output import notify, print_json, report_file, write_from_run
from ensdiv_core.cli.settings import Changes, base_classifier, check_parameters, parse_changes
from ensdiv_core.cli.waiting import follow, train, wait
from ensdiv_core.learners.registry import BASES, LEARNERS
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.decision.report import with_decision
from ensdiv_core.present.files import commands
from ensdiv_core.present.model_terms import with_goal
from ensdiv_core.present.scores import scope_of_rates
from ensdiv_core.present.search import features as feature_words
from ensdiv_core.present.search import panel as panel_words
from ensdiv_core.present.search import sentences as wording
from ensdiv_core.present.search import verdict
from ensdiv_core.present.search.report import search_report
from ensdiv_core.present.search.tables import member_rows
from ensdiv_core.present.search.time_limit import NO_VERDICT
from ensdiv_core.runs import baselines, queue
from ensdiv_core.runs.kinds import searches
from ensdiv_core.runs.store import Run, Store
from ensdiv_core.search.panel import Panel, panel_of
from ensdiv_core.search.result import SearchResult
from ensdiv_core.search.selection import by_column_count, stability
from ensdiv_core.search.settings import CHOICES
from ensdiv_core.team.baseline import Baseline, Standing
from ensdiv_core.team.decision.goals import Goal
from ensdiv_core.team.decision.outcome import Outcome, decide
from ensdiv_core.team.held_out import of_search
from ensdiv_core.team.rivals import RIVALS
from ensdiv_core.time_limit import Deadline
from ensdiv_core.workflows.model import train_model
from ensdiv_core.workflows.search import SearchSpec

_SECONDS_TO_EXIT, _SECONDS_FOR_RIVALS, _SHARE_OF_A_LATER_JOB = 1.5, 8, 0.6
_HEADINGS = {
    "members": Message("members"),
    "columns": Message("columns"),
    "score": Message("score"),
    "score_sd": Message("score_sd"),
    "accuracy": Message("accuracy"),
    "balanced_accuracy": Message("balanced_accuracy"),
    "precision": Message("precision"),
    "recall": Message("recall"),
    "f1": Message("f1"),
}


@dataclass(frozen=True)
class SearchFlags:
    """The flags that set up MCSBFS."""

    preset: Annotated[str, one_of(CHOICES["preset"])] = SearchSpec.preset
    members: Annotated[
        int | None,
        Option(
            help=Message(
                "The number of members, which must be odd. Without it, a default search stops "
                "when more no longer help, and any other builds 21."
            )
        ),
    ] = SearchSpec.n_members
    aim: Annotated[str, one_of(CHOICES["aim"])] = SearchSpec.aim
    max_features: Annotated[
        int | None,
        Option(help=Message("The largest number of columns that the whole team may use.")),
    ] = None
    dissimilarity: Annotated[str | None, one_of(CHOICES["dissimilarity"])] = None
    short: Annotated[
        bool, Option("--short", help=Message("With --preset published, run a shorter search."))
    ] = False
    changes: Annotated[
        list[str] | None,
        Option(
            "--set", help=Message("Change a search parameter, such as n_ants=10. May be repeated.")
        ),
    ] = None

    def spec(self, changes: Changes) -> SearchSpec:
        check_parameters(changes)
        named = {"dissimilarity": self.dissimilarity, "max_features": self.max_features}
        return SearchSpec(
            self.preset,
            self.short,
            n_members=self.members,
            aim=self.aim,
            parameters=named | changes,
        )


def search(
    file: File,
    task_flags: TaskFlags,
    search_flags: SearchFlags,
    reading: ReadingFlags,
    goal_flags: goals.GoalFlags,
    method: Annotated[str, one_of(CHOICES["method"])] = SearchSpec.method,
    base: Annotated[str | None, one_of(BASES)] = None,
    folds: Annotated[
        int, Option(help=Message("The number of held-out folds. 1 means a single 70/30 split."))
    ] = SearchSpec.n_folds,
    seed: Seed = SearchSpec.seed,
    time_limit: TimeLimit = None,
    save: Save = None,
    report: Report = None,
    as_json: Json = False,
) -> None:
    whole_limit = deadline_of(time_limit)
    deadline = whole_limit.sooner(_SECONDS_TO_EXIT)
    changes = parse_changes(search_flags.changes)
    classifier = base_classifier(search_flags.preset, base, changes)
    spec = replace(
        search_flags.spec(changes), method=method, base=classifier, n_folds=folds, seed=seed
    )
    has_budget = bool(spec.design.settings.max_features)
    table = reading.read(file)
    task = task_flags.task(table)
    goal_flags.goal(task)  # So that a mistake shows before the search.
    if deadline.is_set:
        # Each of these trains the team or its rivals once more, after the search.
        has_rivals = has_budget and deadline.left > 2 * _SECONDS_FOR_RIVALS
        n_later_jobs = bool(save) + bool(report or goal_flags.is_given) + has_rivals
        deadline = deadline.part(1 / (1 + _SHARE_OF_A_LATER_JOB * n_later_jobs))
        spec = replace(spec, time_limit=max(deadline.left, _SECONDS_TO_EXIT))
    design = spec.design_for(task)
    notify(wording.limits(task, design))
    source, store = source_of(file, table, task_flags, reading), Store()
    run = queue.submit(store, searches.request(source, task, design, spec.time_limit))

    def conclude(ended: Run) -> None:
        try:
            if ended.state == "done":
                _train_singles(store, searches.load(store, ended.id), deadline)
        finally:
            has_time = not has_budget or whole_limit.left > _SECONDS_FOR_RIVALS
            present(store, ended, as_json, save, report, goal_flags, has_time)

    follow(store, run, conclude)
    notify(filter(None, [whole_limit.overrun()]))


def _train_singles(store: Store, search: searches.Snapshot, deadline: Deadline) -> None:
    """Train the classifiers that the verdict needs, as far as the time allows."""
    training = baselines.training_for(store, search)
    if not deadline.is_set:
        train(training, search.source.file)
    elif deadline.left and (run := training.start(search.source.file, even_if_stopped=True)):
        wait(store, run, deadline)


def present(
    store: Store,
    run: Run,
    as_json: bool,
    save: Save,
    report: Report,
    goal_flags: goals.GoalFlags,
    has_time_for_rivals: bool = True,
) -> None:
    snapshot = searches.load(store, run.id)
    result, source, goal = snapshot.result, snapshot.source, goal_flags.goal(snapshot.task)
    notify([*wording.earlier_method(snapshot.design.settings), *snapshot.left_out])
    about: dict[str, object] = {"run": run.id, "state": run.state}
    if result is None:
        if as_json:
            print_json(about)
        return
    standing = baselines.standing(store, snapshot, result) if has_time_for_rivals else None
    if snapshot.time_limit and standing is None:
        notify([NO_VERDICT])
    panel = panel_of(result) if result.design.settings.max_features else None
    outcome = _outcome(snapshot, result, goal) if goal_flags.is_given or save or report else None
    asked = outcome if goal_flags.is_given else None
    if as_json:
        found = _as_json(result, standing, panel)
        print_json(about | found | (goals.as_json(asked) if asked else {}))
    else:
        _print_as_text(result, standing, panel, asked)
    flags = commands.goal_flags(goal, snapshot.task)
    if save:
        recipe = TeamRecipe.of_search(SearchCandidate.of(result))
        model = with_goal(train_model(result.task, recipe, source.layout), outcome)
        write_from_run(run.id, "save", save, model.to_bytes(), **flags)
    if report and outcome:
        command = commands.search_command(source.file, source.flags, result, goal)
        made = search_report(source.file, result, result, standing, panel, snapshot.left_out)
        page = with_decision(replace(made, command=command), outcome)
        write_from_run(run.id, "report", report, report_file(page, report), **flags)


def _outcome(snapshot: searches.Snapshot, result: SearchResult, goal: Goal) -> Outcome:
    """Decide for the goal. The members are trained here, so a read-only store will do."""
    cv, search = snapshot.cross_validation, SearchCandidate.of(result)
    with ThreadPoolExecutor(queue.cores_per_run()) as threads:
        by_fold = list(threads.map(partial(search.predict_fold, cv), range(len(cv.folds))))
    return decide(of_search(result, cv, by_fold), goal)


def _against(baseline: Baseline, rival: str) -> dict[str, object]:
    tested = baseline.verdict
    return {
        "held_out": {"search": tested.team_score, rival: tested.single_score},
        "difference": asdict(tested.difference),
        "verdict": tested.outcome,
        "advice": tested.advice,
        "chance": tested.guessing.score,
    }


def _standing_as_json(standing: Standing | None) -> dict[str, object]:
    singles = selectors = None
    if standing and standing.all_columns:
        best = standing.all_columns.best
        singles = {"best_single": best, **_against(standing.all_columns, "best_single")}
    if standing and standing.rivals:
        selector, learner = RIVALS[standing.baseline.best]
        selectors = {
            "selector": selector,
            "classifier": learner,
            "features": standing.rivals.columns[selector],
            **_against(standing.baseline, "selector"),
        }
    return {
        "advice": standing and standing.baseline.verdict.advice,
        "against_best_single": singles,
        "against_selector": selectors,
    }


def _as_json(
    result: SearchResult, standing: Standing | None, panel: Panel | None
) -> dict[str, object]:
    return {
        "members": result.size,
        "is_complete": result.is_complete,
        "subsets": result.subsets,
        "features": result.features,
        "by_column_count": by_column_count(result).reset_index().to_dict("records"),
        "stability": stability(result),
        "panel": panel and asdict(panel),
        "learners": [LEARNERS[member.learner].name for member in result.team],
        "positive": result.task.positive_class,
        "aim": result.aim,
        "held_out": asdict(result.held_out),
        **_standing_as_json(standing),
        "search_accuracy": result.own_accuracy,
        "by_member_count": result.curve.reset_index().to_dict("records"),
        "levels_off_at": result.plateau,
        "between_members": result.mean_similarities["held_out"].to_dict(),
    }


def _print_as_text(
    result: SearchResult, standing: Standing | None, panel: Panel | None, outcome: Outcome | None
) -> None:
    if standing:
        print(verdict.answer(standing).in_full, verdict.grounds(standing), sep="\n")
    if panel:
        _print_panel(panel)
    print(wording.headline(result))
    print(wording.own_score(result))
    if outcome:
        print(*goals.as_sentences(outcome), sep="\n")
    print()
    print(paragraph(Message("Held-out scores by member count."), scope_of_rates(result.task)))
    print(_as_text(result.curve[list(result.curve_scores)]), wording.plateau(result), sep="\n")
    if result.design.settings.max_features:
        print("", tr("Held-out score by the number of columns."), sep="\n")
        print(_as_text(by_column_count(result)), feature_words.plateau(result), sep="\n")
    else:
        print(paragraph(feature_words.needed(result.features), feature_words.stability(result)))
    print("", tr("The members, found on all rows:"), sep="\n")
    for number, (learner, size, features) in member_rows(result).iterrows():
        shown = features if len(features) <= 200 else f"{features[:200]}…"
        member = tr("{learner} on {n}: {features}", learner=learner, n=size, features=shown)
        print(f"{number:3}  {member}")


def _print_panel(panel: Panel) -> None:
    table = panel_words.table(panel, max_stand_ins=3)
    print("", table.title, table.cells.to_string(index=False), sep="\n")
    print(paragraph(panel_words.stability(panel), panel_words.grounds(panel)))
    print(table.note, end="\n\n")


def _as_text(scores: pd.DataFrame) -> str:
    headings = {key: str(heading) for key, heading in _HEADINGS.items()}
    return scores.round(3).rename(columns=headings).rename_axis(index=headings).to_string()
