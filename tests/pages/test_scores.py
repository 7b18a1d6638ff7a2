"""The Team page's table of five scores, and the user's own test file."""

import io

import pytest

from ensdiv_core.runs.kinds import has_model, offers_model
from pages.parts.common import uploads
from pages.parts.team import scores
from tests.pages.screen import says

THREE = {"classifiers": ["tree", "lda", "naive-bayes"]}


@pytest.mark.slow
def test_a_test_file_reaches_the_page_and_the_report(
    open_page, messy_frame, tmp_path, monkeypatch, ensdiv_json, store
):
    known, new = tmp_path / "known.csv", tmp_path / "new.csv"
    messy_frame[:80].to_csv(known, index=False)
    messy_frame[80:].to_csv(new, index=False)
    file, reports, show = io.BytesIO(new.read_bytes()), [], scores.show
    file.name, file.file_id = new.name, str(new)
    monkeypatch.setattr(uploads, "kept", lambda *given: [file])
    monkeypatch.setattr(scores, "uploaded", lambda: file)
    monkeypatch.setattr(
        scores, "show", lambda *given: reports.append(scores.report(*given)) or show(*given)
    )
    page = open_page("team", known, **THREE)
    page.session_state["fold-test-file"] = True
    assert "on the test file" in says(page.run())
    on_folds, on_file = (table.value for table in page.dataframe[:2])
    found = ensdiv_json("team", known, "--classifiers", "tree,lda,naive-bayes", "--test", new)
    for table, key in [(on_folds, "scores"), (on_file, "test_scores")]:
        team = found[key]["team"]
        assert table["AUC"].iloc[-1] == f"{team['auc']:.3f} ± {team['auc_sd']:.3f}"
    in_report = reports[-1]().parts["The scores of each model, on the test file"]
    assert in_report.cells.to_numpy().tolist() == on_file.to_numpy().tolist()
    assert any(map(has_model, store.runs())) and not any(map(offers_model, store.runs()))
