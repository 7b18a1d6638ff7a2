"""A survey with value labels, and a table of genes, in each form that they come in."""

import gzip
import json

import numpy as np
import pandas as pd

from tests.tables.files import statistics_file

_RNG = np.random.default_rng(0)
SURVEY = pd.DataFrame(
    {
        "sex": np.resize([1.0, 2, 2, 1, 9], 60),
        "age": np.r_[99, 90, 950, _RNG.integers(20, 80, 57)].astype(float),
        "dose": _RNG.normal(5, 1, 60).round(3),
    }
).assign(ill=lambda rows: ((rows.sex == 1) ^ (rows.age > 50)).astype(float))
LABELS = {
    "sex": {1: "男", 2: "女", 9: "refused"},
    "age": {90: "90 or older", 99: "unknown"},
    "ill": {0: "well", 1: "ill"},
}
MISSING = {"sex": [9], "age": [99, {"lo": 900, "hi": float("inf")}]}
IN_WORDS = SURVEY.assign(
    sex=SURVEY.sex.map({1: "男", 2: "女"}),
    age=SURVEY.age.where(SURVEY.age < 99),
    ill=SURVEY.ill.map(LABELS["ill"]),
)


def spss(rows=SURVEY, **how):
    declared = {"variable_value_labels": LABELS, "missing_ranges": MISSING}
    return statistics_file("sav", rows, **declared | how)


def stata(rows=SURVEY):
    tagged = rows.assign(
        sex=rows.sex.astype(object).mask(rows.sex == 9, "a"),
        age=rows.age.astype(object).mask(rows.age >= 99, "b"),
    )
    labels = LABELS | {"sex": {1: "男", 2: "女", "a": "refused"}}
    missing = {"sex": ["a"], "age": ["b"]}
    return statistics_file("dta", tagged, variable_value_labels=labels, missing_user_values=missing)


def nested_records(rows=IN_WORDS):
    """Missing values have no key."""
    records = [row.dropna().to_dict() for _, row in rows.iterrows()]
    return [{"visit": {"dose": record.pop("dose")}} | record for record in records]


def json_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


CLASSES = ["tumor", "normal"] * 8
GENES = (
    pd.DataFrame(
        _RNG.normal(7, 1, (12, 16)).round(3) + np.outer(np.arange(12) == 3, [4, 0] * 8),
        ["TP53", "MYC", "EGFR", "MYC", *(f"G{n}" for n in range(8))],
        [f"GSM{n}" for n in range(16)],
    )
    .rename_axis("gene")
    .round(3)
)
CLASS_ROW = pd.DataFrame([CLASSES], ["class"], GENES.columns)
GENE_TABLE = pd.concat([CLASS_ROW, GENES]).rename_axis("gene")
UPRIGHT = GENES.T.set_axis(["TP53", "MYC", "EGFR", "MYC (2)", *GENES.index[4:]], axis=1)


def geo_series(genes=GENES):
    def line(name, cells):
        return "\t".join([name, *(f'"{cell}"' for cell in cells[: genes.shape[1]])])

    states = [f"disease state: {name}" for name in CLASSES]
    sexes = [f"Sex: {sex}" for sex in "MMFF" * 4]
    # As in real files, the first sample has its characteristics in another order.
    lines = [
        '!Series_title\t"A study, of tumors"',
        "",
        line("!Sample_title", [f"{name} {n}" for n, name in enumerate(CLASSES)]),
        line("!Sample_source_name_ch1", CLASSES),
        line("!Sample_characteristics_ch1", [sexes[0], *states[1:]]),
        line("!Sample_characteristics_ch1", [states[0], *sexes[1:]]),
        line("!Sample_characteristics_ch1", [f"tissue: {t}" for t in ["gut"] * 8 + ["skin"] * 8]),
        "!series_matrix_table_begin",
        line('"ID_REF"', genes.columns),
        genes.to_csv(sep="\t", header=False, na_rep="null") + "!series_matrix_table_end\n",
    ]
    return gzip.compress("\n".join(lines).encode())
