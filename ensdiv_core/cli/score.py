"""`ensdiv score`"""

from ensdiv_core.cli.options import File, Json, ReadingFlags
from ensdiv_core.cli.output import notify, print_json
from ensdiv_core.cli.predict import Model, read_rows
from ensdiv_core.measures.five_scores import FIVE_SCORES
from ensdiv_core.present import scoring as wording
from ensdiv_core.tables.reading import read_bytes
from ensdiv_core.team_model.file import SavedModel
from ensdiv_core.workflows.scoring import Scores, Scoring, score_rows


def score(model: Model, file: File, reading: ReadingFlags, as_json: Json = False) -> None:
    saved = SavedModel.from_bytes(read_bytes(model))
    scoring = score_rows(saved, read_rows(saved, file, reading))
    notify(wording.notices(scoring))
    if as_json:
        print_json(_as_json(scoring))
        return
    print(wording.verdict(scoring), wording.grounds(scoring), sep="\n")
    if shifted := wording.shifted(scoring):
        print(shifted)
    tables = [wording.scores_table(scoring)]
    for table in [*tables, wording.shifts_table(scoring)] if scoring.shifts else tables:
        print("", table.title, table.as_text().to_string(index=False), table.note, sep="\n")


def _five(scores: Scores) -> dict[str, object]:
    return {
        "scores": {name: scores.values.get(name) for name in FIVE_SCORES},
        "intervals": {name: scores.intervals.get(name) for name in FIVE_SCORES},
        "expected": {name: scores.expected.get(name) for name in FIVE_SCORES},
    }


def _as_json(scoring: Scoring) -> dict[str, object]:
    team, classes, cost = scoring.team, scoring.card.classes, None
    if "cost" in team.values:
        cost = {
            "total": team.values["cost"] * scoring.n_rows,
            "per_row": team.values["cost"],
            "interval": team.intervals["cost"],
            "expected": team.expected["cost"],
        }
    return {
        "verdict": scoring.verdict,
        "sentence": wording.verdict(scoring),
        **_five(team),
        "cost": cost,
        "members": {name: _five(scores) for name, scores in scoring.members.items()},
        "classes": classes,
        "positive": None if scoring.positive is None else classes[scoring.positive],
        "confusion": team.counts.tolist(),
        "rows": scoring.n_rows,
        "rows_without_label": scoring.truth.n_missing,
        "rows_in_training": scoring.n_seen if scoring.card.training else None,
        "new_classes": scoring.truth.new_classes,
        "shifted": {shift.column: shift.index for shift in scoring.shifts},
    }
