"""New rows from other programs' files and in turned tables, also through the loading script."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest

from ensdiv_core import InputError, load_model
from ensdiv_core.team_model.file import SavedModel
from tests.helpers import run_script
from tests.tables import studies
from tests.tables.files import matlab_file, statistics_file, workbook, zipped
from tests.tables.studies import CLASSES, GENE_TABLE, GENES, IN_WORDS, SURVEY, UPRIGHT, spss, stata
from tests.team_model.new_rows import new_rows, predicted, trained


def csv(frame, **how):
    return frame.to_csv(**{"index": False} | how).encode()


def stored(data, **options):
    return SavedModel.from_bytes(trained(data, **options).to_bytes())


@pytest.fixture
def check(tmp_path):
    """Check that ensdiv, and the script that it writes, both read a file as `expected`."""

    def check_(model, data, expected):
        rows = new_rows(model, data)
        script = run_script(model, data, tmp_path, rows)
        for found in (rows.X, pd.DataFrame(script["X"])):
            pd.testing.assert_frame_equal(
                found.reset_index(drop=True),
                expected[list(found)].reset_index(drop=True),
                check_dtype=False,
            )

    return check_


SURVEYS = {
    "SPSS": spss,
    "Stata": stata,
    "zipped SPSS": lambda rows: zipped({"t.sav": spss(rows), "README": b""}),
    "SAS": lambda rows: statistics_file("xport", rows),
    "codes": csv,
    "labels": lambda rows: csv(rows.astype(object).replace(studies.LABELS)),
}


@pytest.mark.parametrize("form", SURVEYS)
def test_a_model_of_labelled_codes_takes_codes_or_labels(form, check):
    model = stored(spss())
    for rows in (slice(None), slice(0, 1), slice(1, 2), slice(4, 5)):
        check(model, SURVEYS[form](SURVEY[rows]), IN_WORDS[rows])


def test_a_model_of_a_csv_takes_labels_or_codes_as_it_was_trained(check):
    check(stored(csv(IN_WORDS)), spss(), IN_WORDS)
    as_codes = IN_WORDS.assign(sex=SURVEY.sex.where(SURVEY.sex < 9))
    check(stored(csv(as_codes)), spss(), as_codes)


def test_a_files_own_labels_decide_what_its_codes_mean(check):
    swapped = spss(
        SURVEY[:4].assign(sex=3 - SURVEY.sex), variable_value_labels={"sex": {2: "男", 1: "女"}}
    )
    check(stored(spss()), swapped, IN_WORDS[:4])


def test_json_may_leave_out_missing_values(check):
    records, flat = studies.nested_records(), IN_WORDS.rename(columns={"dose": "visit.dose"})
    model = stored(studies.json_lines(records))
    check(model, gzip.compress(studies.json_lines(records)), flat)
    check(model, json.dumps({"rows": records}).encode(), flat)
    check(model, json.dumps(records[0] | {"orders": [{"id": 1}]}).encode(), flat[:1])
    for orient in ("columns", "index", "split", "values"):
        check(
            model,
            flat[list(model.card.schema.layout.columns)].to_json(orient=orient).encode(),
            flat,
        )
    with pytest.raises(InputError, match="lacks columns"):
        new_rows(model, '{"age": 3}')


def test_a_matlab_matrix_is_matched_by_position_either_way_round(check):
    X, classes = UPRIGHT.to_numpy(), np.array(CLASSES, object)
    label_first = UPRIGHT.assign(label=CLASSES)[["label", *UPRIGHT]]
    numbered = UPRIGHT.set_axis([f"f{n + 1}" for n in range(12)], axis=1)
    for training, expected in [
        (matlab_file(X=X, Y=classes), numbered),
        (csv(label_first, index=True), UPRIGHT),
    ]:
        model = stored(training)
        check(model, matlab_file(X=X, Y=classes), expected)
        check(model, matlab_file(X=X[:1]), expected[:1])
        check(model, matlab_file(fea=X.T), expected)
        with pytest.raises(InputError, match="the model's 12 features"):
            new_rows(model, matlab_file(X=np.c_[X, X]))


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # It is pandas that calls it.
def test_a_model_of_a_turned_table_takes_rows_either_way_round(check):
    model = stored(csv(GENE_TABLE, index=True), transpose=True)
    sheet = workbook(data=[["gene", *GENES], *GENES.reset_index().to_numpy().tolist()])
    for data in (
        csv(GENE_TABLE, index=True),
        csv(GENES.assign(title="a protein"), index=True, index_label=False, sep="\t"),
        zipped({"t.xlsx": sheet, "LICENSE": b""}),
        GENES.to_parquet(),
        GENES.reset_index().to_json(orient="records").encode(),
        csv(UPRIGHT),
    ):
        check(model, data, UPRIGHT)
    check(model, csv(GENES.iloc[:, :1], index=True), UPRIGHT[:1])
    assert predicted(model, csv(UPRIGHT), transpose=True) == CLASSES


def test_a_model_of_a_geo_series_takes_another(check):
    genes = GENES.set_axis(UPRIGHT.columns)
    model = stored(studies.geo_series(genes), transpose=True)
    expected = UPRIGHT.assign(Sex=list("MMFF" * 4), tissue=["gut"] * 8 + ["skin"] * 8)
    check(model, studies.geo_series(genes), expected)
    check(model, studies.geo_series(genes.iloc[:, :1]), expected[:1])


def test_python_predicts_turned_files_and_frames():
    model = load_model(io.BytesIO(trained(csv(GENE_TABLE, index=True), transpose=True).to_bytes()))
    from_file = model.predict(io.BytesIO(csv(GENES, index=True)), transpose=True)
    assert from_file["prediction"].tolist() == CLASSES
    for frame in (GENES, GENE_TABLE.reset_index(), UPRIGHT):
        found = model.predict(frame, transpose=True)["prediction"]
        assert found.to_dict() == dict(zip(GENES, CLASSES, strict=True))
