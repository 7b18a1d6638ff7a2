"""`ensdiv diversity`"""

from ensdiv_core.cli.classifiers import ClassifierFlags
from ensdiv_core.cli.options import Files, Json, ReadingFlags, TaskFlags, source_of
from ensdiv_core.cli.output import notify, print_json
from ensdiv_core.measures.pairwise import PAIRWISE
from ensdiv_core.measures.report import MEASURES
from ensdiv_core.messages import paragraph
from ensdiv_core.present.diversity import pairs
from ensdiv_core.present.diversity.predictions import scope
from ensdiv_core.present.diversity.sentences import caveats, summary, triangle_table
from ensdiv_core.present.diversity.tables import titled_diversity, titled_scores
from ensdiv_core.workflows.team import TeamSpec


def diversity(
    files: Files,
    task_flags: TaskFlags,
    classifier_flags: ClassifierFlags,
    reading: ReadingFlags,
    as_json: Json = False,
) -> None:
    table = reading.read(*files)
    if classifier_flags.are_own(table, task_flags, len(files)):
        predicted = classifier_flags.read(task_flags.task(table, are_predictions=True), task_flags)
    else:
        source = source_of(files[0], table, task_flags, reading)
        predicted = classifier_flags.train(task_flags.task(table), classifier_flags.spec, source)
    predictions = predicted.predictions
    report, titled = predictions.diversity, titled_diversity(predictions)
    notify(caveats(titled))
    if as_json:
        print_json(
            {
                "rows": len(predictions.rows),
                "accuracy": report.accuracy.to_dict(),
                "overall": {key: report.overall(key) for key in MEASURES},
                "averages": {key: report.averages(key).to_dict() for key in PAIRWISE},
                "matrices": {key: report.matrix(key).to_dict() for key in PAIRWISE},
            }
        )
        return
    print(paragraph(*pairs.answer(TeamSpec().review(predictions))))
    print(summary(titled), scope(predictions), sep="\n")
    for key in ("q", "df"):
        print(
            f"\n{PAIRWISE[key].title}\n{triangle_table(titled, key).to_string(index_names=False)}"
        )
    print(f"\n{titled_scores(predictions).round(3).to_string(index_names=False)}")
