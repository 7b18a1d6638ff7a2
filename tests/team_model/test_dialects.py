"""A file's dialect changes no prediction, in ensdiv or in the lines that load a model."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import run_script
from tests.tables.files import read, with_formats, workbook
from tests.team_model.new_rows import new_rows, trained, written


@st.composite
def dialects(draw):
    return {
        "separator": draw(st.sampled_from(",;\t|")),
        "decimal": draw(st.sampled_from(".,")),
        "encoding": draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"])),
        "line_end": draw(st.sampled_from(["\n", "\r\n"])),
        "quoting": draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        "missing": draw(st.sampled_from(["", "?", "NA"])),
        "truth": draw(st.sampled_from([("0", "1"), ("FALSE", "TRUE"), ("False", "True")])),
        "date": draw(st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d %b %Y"])),
        "title": draw(st.sampled_from(["", "Export\n\n"])),
        "codes": draw(st.sampled_from(["{:03}", "{}", "{:.1f}"])),
        "case": draw(st.sampled_from([str, str.upper])),
        "percent": draw(st.booleans()),
    }


def random_table(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(40, 90)
    table = pd.DataFrame(
        {
            "id": [f"{number:06}" for number in rng.permutation(10 * n)[:n]],
            "account id": [str(2**62 + number) for number in range(n)],
            "seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, n), "D"),
            "amount": np.where(rng.random(n) < 0.15, np.nan, rng.normal(0, 900, n).round(2)),
            "use": rng.integers(5, 99, n),
            "member": rng.integers(2, size=n),
            "branch": rng.choice([1, 2, 7], n),
            "plan": rng.choice(["晴朗", "a, b", 'say "hi"', "None", "plain", ""], n),
        }
    )
    score = table["amount"].fillna(0) / 900 + table["use"] / 50 + table["member"]
    score += (table["branch"] == 7) + (table["plan"] == "晴朗") * 1.0
    return table.assign(outcome=np.where(score > score.median(), "5%", "10%"))


def in_dialect(table, dialect):
    """The cells as they are typed in it, and the file."""

    def number(text):
        return text.replace(".", dialect["decimal"])

    cells = table.assign(
        seen=table["seen"].dt.strftime(dialect["date"]),
        amount=[dialect["missing"] if np.isnan(v) else number(f"{v:.2f}") for v in table["amount"]],
        use=[f"{v}%" if dialect["percent"] else number(f"{v / 100:.2f}") for v in table["use"]],
        member=[dialect["truth"][v] for v in table["member"]],
        branch=[number(dialect["codes"].format(v)) for v in table["branch"]],
        plan=table["plan"].map(dialect["case"]),
    )
    text = dialect["title"] + cells.to_csv(
        sep=dialect["separator"], index=False, quoting=dialect["quoting"], lineterminator="\n"
    )
    return cells, text.replace("\n", dialect["line_end"]).encode(dialect["encoding"])


@pytest.mark.slow
@settings(max_examples=40)
@given(seed=st.integers(0, 10**6), training=dialects(), new=dialects())
def test_a_random_table_in_another_dialect_gets_the_same_predictions(seed, training, new):
    table = random_table(seed)
    _, data = in_dialect(table, training)
    model = trained(data, key="logistic")
    assert set(model.card.schema.features) == set(table) - {"id", "account id", "outcome"}
    # The stock model on the training table as it was read is the truth.
    expected = model.estimator.predict_proba(model.for_estimator(read(data).frame))
    order = np.random.default_rng(seed).permutation(table.columns.drop("outcome"))
    cells, other = in_dialect(table[order], new)
    header, *rows = written(model, new_rows(model, other))
    assert [header[2:], *(row[2:] for row in rows)] == [list(cells), *cells.to_numpy().tolist()]
    assert [row[0] for row in rows] == np.array(["10%", "5%"])[expected.argmax(axis=1)].tolist()
    np.testing.assert_allclose([float(row[1]) for row in rows], expected.max(axis=1), atol=1e-4)


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # From within pandas.
def test_the_script_works_on_files_as_they_were_uploaded(tmp_path, capsys):
    table = random_table(0).assign(weight=[f"{n} kg" for n in range(len(random_table(0)))][::-1])
    table.insert(0, "weight", table.pop("weight"))
    plain = {
        "separator": ",",
        "decimal": ".",
        "encoding": "utf-8-sig",
        "line_end": "\n",
        "quoting": 0,
    }
    plain |= {
        "missing": " ",
        "truth": ("False", "True"),
        "date": "%Y-%m-%d",
        "title": "",
        "codes": "{:03}",
    }
    plain |= {"case": str, "percent": True}
    cells, training = in_dialect(table, plain)
    european = {
        "separator": ";",
        "decimal": ",",
        "encoding": "gbk",
        "title": "Export\n\n",
        "case": str.upper,
    }
    in_sheet = cells.assign(use=table["use"] / 100)
    files = {
        "training.csv": training,
        "european.csv": in_dialect(table, plain | european)[1],
        "headless.csv": cells.to_csv(index=False, header=False).encode(),
        "shouted.csv": cells.rename(columns=str.upper).assign(PLAN="").to_csv().encode(),
        "sheet.xlsx": workbook(
            with_formats(F="0%"), new=[list(cells), *in_sheet.to_numpy().tolist()]
        ),
        "indented.xlsx": workbook(
            new=[
                [None, *map(str.upper, cells)],
                *([None, *row] for row in cells.assign(use=table["use"]).to_numpy().tolist()),
            ]
        ),
        "headless.xlsx": workbook(
            new=[[None, *row] for row in cells.assign(use=table["use"]).to_numpy().tolist()]
        ),
        "indexed.parquet": cells.assign(picture=b"\xff\xfe").set_index("plan").to_parquet(),
        "stored.parquet": cells.assign(
            amount=table["amount"], member=table["member"] > 0
        ).to_parquet(),
    }
    model = trained(training, key="logistic")
    expected = {}
    for name, data in files.items():
        rows = new_rows(model, data)
        expected[name] = [row[0] for row in written(model, rows)[1:]]
        script = run_script(model, data, tmp_path, None if data is training else rows)
        assert script["result"]["prediction"].tolist() == expected[name], name
    printed = capsys.readouterr().err
    assert f"amount has {table['amount'].isna().sum()} cells without a number" in printed
    assert np.mean(expected["training.csv"] == table["outcome"]) > 0.85


def mixed_table(separator, mark):
    """Only `dose` has this decimal mark, and its range allows both readings of 1,250."""
    other = "." if mark == "," else ","
    doses = ["1.250", "0.5", "350.75", "2.125", "1800.5", "12.5"] * 5
    rows = [
        [
            f"{n % 11}{other}5",
            f"{n % 13 + 1}{other}125",
            f"{n % 7}{other}25",
            dose.replace(".", mark),
            n % 2,
        ]
        for n, dose in enumerate(doses)
    ]
    frame = pd.DataFrame(rows, columns=["a", "b", "c", "dose", "y"])
    return frame, frame.to_csv(sep=separator, index=False).encode()


@pytest.mark.parametrize(("separator", "mark"), [(",", ","), (";", "."), (";", ",")])
@pytest.mark.parametrize("is_said", [False, True])
def test_a_column_keeps_its_own_decimal_mark_in_new_rows(separator, mark, is_said, tmp_path):
    options = {"decimal": "." if mark == "," else ","} if is_said else {}
    _, data = mixed_table(separator, mark)
    model, expected = trained(data, "y", **options), read(data, **options).frame.drop(columns="y")
    assert expected.iloc[0].tolist() == [0.5, 1.125, 0.25, 1.25]
    for n_rows in (1, 30):
        some = b"".join(data.splitlines(keepends=True)[: 1 + n_rows])
        rows = new_rows(model, some, **options)
        pd.testing.assert_frame_equal(rows.X, expected[:n_rows])
        for like in (None, rows):
            X = run_script(model, some, tmp_path, like)["X"]
            pd.testing.assert_frame_equal(X, expected[:n_rows])


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # From within pandas.
@pytest.mark.parametrize("form", ["tabs", "parquet", "workbook"])
@pytest.mark.parametrize("are_stored", [False, True])
def test_a_columns_own_mark_does_not_mislead_in_another_form(form, are_stored, tmp_path):
    cells, data = mixed_table(",", ",")
    model, expected = trained(data, "y"), read(data).frame
    new = expected if are_stored else cells
    other = {
        "tabs": new.to_csv(sep="\t", index=False).encode(),
        "parquet": new.to_parquet(),
        "workbook": workbook(new=[list(new), *new.to_numpy().tolist()]),
    }[form]
    rows = new_rows(model, other)
    for X in (rows.X, run_script(model, other, tmp_path, rows)["X"]):
        pd.testing.assert_frame_equal(X, expected.drop(columns="y"))


def test_the_script_reads_each_mark_of_a_mixed_table_as_ensdiv_does(tmp_path):
    cells, data = mixed_table(",", ",")
    written_so = ["1,250", "1.250", "-2,500", "1.5", "1.234,567", "1,234.5", "1.234.567", "7", ""]
    new = pd.DataFrame(dict.fromkeys(cells, written_so)).to_csv(index=False).encode()
    model = trained(data, "y")
    X = run_script(model, new, tmp_path)["X"]
    pd.testing.assert_frame_equal(X, new_rows(model, new).X)
    assert X["dose"][:8].tolist() == [1.25, 1250, -2.5, 1.5, 1234.567, 1234.5, 1234567, 7]


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # From within pandas.
def test_a_sheets_column_of_text_with_commas_may_later_hold_numbers(tmp_path):
    cells, data = mixed_table(",", ",")
    stored = read(data).frame
    typed = stored.assign(dose=cells["dose"])
    sheets = [workbook(new=[list(f), *f.to_numpy(object).tolist()]) for f in (typed, stored)]
    model = trained(sheets[0], "y")
    for sheet in sheets:
        for X in (new_rows(model, sheet).X, run_script(model, sheet, tmp_path)["X"]):
            assert X["dose"].tolist() == stored["dose"].tolist()
