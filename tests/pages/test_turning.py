"""The offer to turn a table, on the Data page and on the command line."""

import pytest

from ensdiv_core.present.files.commands import command, reading_flags
from ensdiv_core.tables.options import Options
from tests.pages.screen import click, named, says
from tests.tables.studies import GENE_TABLE, geo_series


@pytest.mark.parametrize(
    ("data", "label"),
    [(GENE_TABLE.to_csv().encode(), "class"), (geo_series(), "disease state")],
    ids=["csv", "GEO"],
)
def test_one_button_turns_the_table_and_one_turns_it_back(open_page, tmp_path, data, label):
    (file := tmp_path / "genes").write_bytes(data)
    page = open_page("data", file, **{"table-label": "GSM3"})
    assert "a column for each sample" in says(page)
    click(page, "Turn the table")
    assert named(page.selectbox, "table-label").value == label
    assert "16 rows" in says(page)
    assert not page.error
    click(page, "Turn it back")
    assert "a column for each sample" in says(page)


def test_a_command_names_the_flag_and_takes_it(ensdiv, ensdiv_json, tmp_path):
    GENE_TABLE.to_csv(file := tmp_path / "genes.csv")
    assert "--transpose" in ensdiv("team", file)[2]
    assert ensdiv_json("inspect", file, "--transpose")["classes"] == {"normal": 8, "tumor": 8}
    flags = reading_flags(Options(transpose=True))
    assert command("team", ["genes.csv"], flags) == "ensdiv team genes.csv --transpose"
