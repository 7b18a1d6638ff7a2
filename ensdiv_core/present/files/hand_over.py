"""One zip for whoever takes a model over: the model, a script, its requirements and the report."""

import io
import zipfile

import pandas as pd

from ensdiv_core.candidates.keys import title_of
from ensdiv_core.measures.five_scores import FIVE_SCORES
from ensdiv_core.messages import Message, tr, with_commas
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.present.files.predict_script import predict_script, requirements
from ensdiv_core.present.files.report import Report
from ensdiv_core.present.scoring import TEAM, about_model
from ensdiv_core.tables.new_rows import NewRows
from ensdiv_core.team_model.card import MODEL_FILE, model_file_in
from ensdiv_core.team_model.file import SavedModel


def hand_over(
    model: SavedModel, data: bytes, report: bytes | None, rows: NewRows | None = None
) -> bytes:
    """Give the zip for a model whose file, or earlier zip, is `data`.

    Its script reads files like that of `rows`, or else like the training table.
    """
    layout = rows.layout if rows else model.card.schema.layout
    is_word = report is not None and zipfile.is_zipfile(io.BytesIO(report))
    files: dict[str, bytes | str] = {
        MODEL_FILE: model_file_in(data),
        "predict.py": predict_script(model, rows),
        "requirements.txt": requirements(model, layout),
        "report.docx" if is_word else "report.html": report or _short_report(model).to_html(),
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def _short_report(model: SavedModel) -> Report:
    """Report what the model's file itself knows."""
    card, parts = model.card, dict[str, Chart | pd.DataFrame]()
    if expected := card.expected:
        by_model = {TEAM: expected.scores} | expected.members
        scores = pd.DataFrame(by_model.values(), columns=list(FIVE_SCORES))
        scores.columns = list(map(str, FIVE_SCORES.values()))
        scores.index = pd.Index([str(title_of(name)) for name in by_model], name=tr("Model"))
        parts[Message("The scores to expect, from held-out rows")] = scores
    settings: dict[str, object] = {
        Message("Members"): with_commas(title_of(member.name) for member in model.team.members),
        Message("Features"): with_commas(card.schema.features),
    }
    title = Message("A model of “{label}”", label=card.schema.label)
    return Report(title, about_model(card), model.notices, parts, settings, "")
