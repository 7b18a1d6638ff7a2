"""`ensdiv team`"""

from typing import Annotated

from typer import Option

from ensdiv_core.cli.classifiers import Classifiers
from ensdiv_core.cli.options import Choices, File, Json, Reading, Report, Save, one_of
from ensdiv_core.cli.output import notify, print_json, this_command, write_file
from ensdiv_core.errors import InputError
from ensdiv_core.export.model import SavedModel
from ensdiv_core.export.reports import team_report
from ensdiv_core.models.out_of_fold import sampling_notices
from ensdiv_core.team.jury import TEAM_AIMS, VOTES, Jury
from ensdiv_core.team.model import fit_team
from ensdiv_core.team.review import Review
from ensdiv_core.team.suggestions import SUGGESTIONS, best_single
from ensdiv_core.team.verdict import check


def team(
    file: File,
    choices: Choices,
    models: Classifiers,
    reading: Reading,
    rule: Annotated[str, one_of(list(SUGGESTIONS))] = "greedy",
    member: Annotated[
        list[str] | None, Option(help="A member of your own pick. May be repeated.")
    ] = None,
    vote: Annotated[str, one_of(list(VOTES))] = "hard",
    aim: Annotated[str, one_of(list(TEAM_AIMS))] = "accuracy",
    set_aside: Annotated[
        bool, Option("--set-aside", help="Choose on 70% of the rows, and judge on the others.")
    ] = False,
    save: Save = None,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Suggest a team, and say whether it beats the best single classifier."""
    table = reading.read(file)
    task = choices.task(table)
    recipes = models.recipes(task)
    if save and not recipes:
        raise InputError("A table of predictions holds no model to save. Leave out --save.")
    predictions = models.predict(task, choices)
    guiding, aside = predictions.set_aside() if set_aside else (predictions, None)
    jury = Jury(guiding, vote, aim)
    review, by_key = Review(jury), {recipe.key: recipe.name for recipe in recipes}
    own = jury.team_of([by_key.get(name, name) for name in member or ()])
    pick = review.by_eye(own) if own else review.suggested(rule)
    verdict = check(pick.team, jury, Jury(aside, vote, aim)) if aside else pick.verdict
    single = review.best_single
    if as_json:
        scores = {"team": verdict.team_score, "best_single": verdict.single_score}
        while_choosing = {"team": pick.score, "best_single": jury.score_one(best_single(jury))}
        print_json(
            {
                "members": pick.names,
                "best_single": single,
                "vote": vote,
                "aim": aim,
                "held_out": scores if verdict.is_held_out else dict.fromkeys(scores),
                "while_choosing": while_choosing,
                "difference": vars(verdict.difference),
                "verdict": verdict.outcome,
                "basis": verdict.basis,
            }
        )
    else:
        print(f"Team: {', '.join(pick.names)} ({vote} vote). Best single classifier: {single}.")
        print(verdict.sentence, verdict.grounds, guiding.scope, sep="\n")
    if save:
        members = [recipe for recipe in recipes if recipe.name in pick.names]
        notify(sampling_notices(members, len(task.y)))
        fitted = fit_team(task, members, models.trainer, vote)
        write_file(save, SavedModel.of(fitted, task, table.layout).to_bytes())
    if report:
        seed = models.trainer.seed
        write_file(
            report,
            team_report(file.name, review, pick, verdict, recipes, seed, this_command()).to_html(),
        )
