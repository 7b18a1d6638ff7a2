"""What the commands give for a paper."""

import zipfile

import docx
import numpy as np
import pytest

from tests.helpers import read_csv

FEW = "--classifiers", "tree,lda,naive-bayes"


@pytest.fixture
def files(messy_frame, tmp_path, runs_in_this_process):
    messy_frame[:80].to_csv(tmp_path / "known.csv", index=False)
    messy_frame[80:].to_csv(tmp_path / "new.csv", index=False)
    return tmp_path / "known.csv", tmp_path / "new.csv", tmp_path / "report.DOCX"


def words_in(path):
    return "".join(docx.Document(path).element.xpath("//w:t/text()"))


@pytest.mark.slow
def test_a_test_file_is_scored_as_the_saved_model_predicts_it(files, ensdiv, ensdiv_json):
    known, new, report = files
    model = known.with_suffix(".skops")
    found = ensdiv_json("team", known, *FEW, "--test", new, "--save", model, "--report", report)
    predicted, tested = read_csv(ensdiv("predict", model, new)[1]), found["test_scores"]
    accuracy = (predicted["prediction"] == predicted["grade"]).mean()
    assert tested["team"]["accuracy"] == accuracy == np.trace(tested["confusion"]) / 40
    assert (found["scores"]["rows"], tested["rows"]) == (80, 40)
    assert list(tested["classifiers"]) == ["Tree", "Naive Bayes", "LDA"]
    words = words_in(report)
    assert "Table 2. The scores of each model, on the test file" in words
    assert f"Team{accuracy:.3f} ± {tested['team']['accuracy_sd']:.3f}" in words
    assert "but no figures" in words


def test_a_test_file_without_labels_is_refused_before_any_training(
    files, ensdiv, fits, messy_frame
):
    known, new, _ = files
    messy_frame[80:].drop(columns="grade").to_csv(new, index=False)
    status, _, messages = ensdiv("team", known, *FEW, "--test", new)
    assert status != 0
    assert "new.csv: The file has no column “grade”" in messages
    assert not fits


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["search", "--members", 1, "--folds", 2], "The search ran once in each fold"),
        (["compare", "--methods", "tree,lda", "--folds", 2], "Nadeau, C. and Bengio, Y."),
    ],
)
def test_other_commands_write_word_files_with_their_method(files, ensdiv, store, words, said):
    known, _, report = files
    status, _, messages = ensdiv(*words, known, "--report", report)
    assert (status, "no figures" in messages) == (0, True)
    first = words_in(report)
    assert said in first
    report.unlink()
    [run] = [run for run in store.runs() if run.kind in ("search", "comparison")]
    ensdiv("runs", "show", run.id, "--report", report)
    assert words_in(report) == first


@pytest.mark.slow
def test_a_word_report_goes_into_the_zip_under_its_own_name(files, ensdiv):
    known, _, report = files
    model, packed = known.with_suffix(".skops"), known.with_suffix(".zip")
    ensdiv("team", known, *FEW, "--save", model, "--report", report)
    ensdiv("pack", model, report, "--output", packed)
    assert zipfile.ZipFile(packed).read("report.docx") == report.read_bytes()
