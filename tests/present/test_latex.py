import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from ensdiv_core.present.files.latex import escaped, to_latex
from ensdiv_core.present.result_table import ResultTable, best_of, with_row_names

AWKWARD = [
    "[first] R&D",
    "*starred 50%",
    r"\input{secret}",
    "a<b>c|d",
    "#1 $x$ {y}",
    "a--b---c",
    "!`x ?`y",
]


def source_of(columns, best=(), title="Scores"):
    return to_latex(ResultTable(title, pd.DataFrame(columns), frozenset(best))).decode()


def wide_table(n_columns, n_rows=3):
    columns = {
        f"Method {column}": [f"{10 + column}.{row} ± 3.2" for row in range(n_rows)]
        for column in range(n_columns)
    }
    return ResultTable("Wide", pd.DataFrame({"Data": ["Ionosphere"] * n_rows} | columns))


def long_table(n_rows):
    cells = {"Feature": [f"row{row}end" for row in range(n_rows)], "Rank": range(n_rows)}
    return ResultTable("Long", pd.DataFrame(cells))


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("#$%&_{}", r"\#\$\%\&\_\{\}"),
        ("\\~^", r"\textbackslash{}\textasciitilde{}\textasciicircum{}"),
        ("<|>", r"\textless{}\textbar{}\textgreater{}"),
        ("the team's 'x'", r"the team's \textquotesingle{}x\textquotesingle{}"),
        ("a--b", r"a-\kern0pt{}-b"),
        ("two\n\nlines\x00\u2060", "two lines"),
        ("85.1 ± 3.2", r"85.1 $\pm$ 3.2"),
        ("-0.5 on 2024-01-02", "$-$0.5 on 2024-01-02"),
        ("κ of ηλικία", r"$\kappa$ of ηλικία"),
        ("丢包_类别", r"丢包\_类别"),
    ],
)
def test_text_is_escaped(text, source):
    assert escaped(text) == source


def test_a_table_has_its_rules_its_caption_and_its_best_in_bold():
    columns = {"Model": ["a_1", "b"], "F1": [0.91236, np.nan], "Mean": ["9 ± 1", "10 ± 2"]}
    source = source_of(columns, {(0, "F1"), (1, "Mean")}, "R&D")
    assert source.startswith("% The preamble needs \\usepackage{array,booktabs,graphicx}.\n\\begin")
    assert r"\caption{R\&D.}" in source
    assert (
        r"\begin{tabular}{lrr} \toprule Model & F1 & Mean \\ \midrule "
        r"a\_1 & \textbf{0.912} & 9 $\pm$ 1 \\ "
        r"b & \textendash{} & \textbf{\boldmath 10 $\pm$ 2} \\ \bottomrule"
    ) in " ".join(source.split())


@pytest.mark.parametrize(
    ("name", "advice"),
    [("年龄", "xeCJK"), ("年れい", "luatexja"), ("возраст", "fontspec"), ("Größe", "fontenc")],
)
def test_a_comment_says_what_other_letters_need(name, advice):
    _, comment, *rest = source_of({"Feature": [name]}).splitlines()
    assert comment.startswith("%") and advice in comment
    assert name in "".join(rest)


@pytest.mark.parametrize(("n_columns", "n_parts"), [(7, 1), (9, 2), (20, 3)])
def test_a_wide_table_is_cut_into_parts_that_each_name_the_rows(n_columns, n_parts):
    source = to_latex(wide_table(n_columns)).decode()
    assert source.count(r"\begin{table}") == source.count("Data &") == n_parts
    assert source.count(r"\caption") == 1
    assert re.findall(r"Method (\d+)", source) == list(map(str, range(n_columns)))


def test_tables_of_one_title_get_labels_of_their_own():
    labels = re.findall(r"\\label\{(.*)\}", to_latex(long_table(1), long_table(0)).decode())
    assert len(set(labels)) == 2


@pytest.mark.parametrize(
    ("values", "lower_is_better", "best"),
    [
        ([0.8, 0.9004, 0.8996, np.nan], False, [1, 2]),
        ([np.nan, 0.3, 0.2], True, [2]),
        ([0.5, 0.5001], False, []),
        ([np.nan], False, []),
    ],
)
def test_all_that_look_like_the_best_are_the_best(values, lower_is_better, best):
    assert best_of(values, lower_is_better) == best


def test_the_row_names_do_not_take_a_users_heading():
    table = pd.DataFrame({"Model": [1]}, pd.Index(["a"], name="Model"))
    assert with_row_names(table).to_dict("list") == {"Model*": ["a"], "Model": [1]}


@pytest.fixture
def compiled(tmp_path):
    """The text of the PDF. Nothing may run over the edge of a page."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("There is no pdflatex or no pdftotext on PATH.")

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")

    def compile_(*tables):
        source = to_latex(*tables)
        (tmp_path / "tables.tex").write_bytes(source)
        packages = "".join(re.findall(r"\\usepackage\S*\}", source.decode()))
        (tmp_path / "paper.tex").write_text(
            rf"\documentclass{{article}}{packages}\begin{{document}}\input{{tables}}\end{{document}}"
        )
        done = run("pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex")
        assert done.returncode == 0, done.stdout
        assert not re.search("Overfull|Float too large", done.stdout), done.stdout
        return run("pdftotext", "-layout", "paper.pdf", "-").stdout

    return compile_


def test_awkward_names_are_printed_as_typed(compiled):
    cells = pd.DataFrame({"[Name]": AWKWARD, "~^_\"'": "±−×–≥≤…“”·κ°²→", "x": np.nan})
    printed = compiled(ResultTable("100% & #1", cells, frozenset({(0, "[Name]"), (1, "~^_\"'")})))
    assert [name for name in ["100% & #1", *AWKWARD, "±", "≥"] if name not in printed] == []


def test_wide_long_and_wordy_tables_stay_on_the_page_and_lose_nothing(compiled):
    words = {"Member": range(12), "Features": [f"{'W' * 70}, " + "some feature, " * 12] * 12}
    wordy = ResultTable("Wordy", pd.DataFrame(words))
    printed = compiled(wide_table(7), wide_table(20, 50), long_table(2500), wordy, long_table(0))
    assert re.findall(r"row(\d+)end", printed) == list(map(str, range(2500)))
    assert "29.49" in printed
    assert "Table 3 (continued)" in printed


def test_a_cell_that_is_taller_than_a_page_runs_on(compiled):
    features = [f"V{number}" for number in range(1500)]
    cells = pd.DataFrame({"Member": [1, 2], "Features": [", ".join(features), "last"]})
    table = ResultTable("Members", cells, frozenset({(1, "Features")}))
    assert re.findall(r"V\d+", compiled(table)) == features
    assert re.findall(r"\\textbf\{(.*?)\}", to_latex(table).decode()) == ["last"]


def test_every_letter_that_pdflatex_is_said_to_know_compiles(compiled):
    letters = [chr(code) for code in range(0x180) if "XeLaTeX" not in source_of({chr(code): []})]
    assert {"ß", "ą", "±", "ž"} <= set(letters)
    assert "Letters" in compiled(ResultTable("Letters", pd.DataFrame({"Letter": letters})))
