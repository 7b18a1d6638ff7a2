"""Tables with their samples in columns."""

import gzip

import numpy as np
import pandas as pd
import pytest

from ensdiv_core import InputError
from ensdiv_core.tables import limits, turning
from ensdiv_core.tables.label import default_label
from ensdiv_core.tables.orientation import TURN_NOTICE
from tests.tables.files import read, workbook
from tests.tables.studies import CLASS_ROW, CLASSES, GENE_TABLE, GENES, UPRIGHT, geo_series

TITLED = GENE_TABLE.assign(title=["", *(f"protein, no. {n}" for n in range(12))])
FILES = {
    "csv": GENE_TABLE.to_csv(),
    "tsv below a comment": "# counts\n" + GENE_TABLE.to_csv(sep="\t"),
    "from R": GENE_TABLE.to_csv(sep=" ", index_label=False),
    "decimal commas": GENE_TABLE.to_csv(sep=";").replace(".", ","),
    "last separators": GENE_TABLE.to_csv().replace("\n", ",\n"),
    "classes last": pd.concat([GENES, CLASS_ROW]).to_csv(),
    "classes as the header": GENES.set_axis(CLASSES, axis=1).rename_axis("class").to_csv(),
    "classes under any name": GENE_TABLE.rename(index={"class": "histology"}).to_csv(),
    "genes' titles": TITLED[["title", *GENES]].to_csv(),
    "workbook": workbook(data=[["gene", *GENES], *GENE_TABLE.reset_index().to_numpy().tolist()]),
    "Parquet": GENE_TABLE.astype("str").to_parquet(),
    "JSON": GENE_TABLE.reset_index().to_json(orient="records"),
}


@pytest.mark.parametrize("form", FILES)
def test_the_shape_is_noticed_and_the_table_turned(form, monkeypatch):
    monkeypatch.setattr(turning, "_CELLS_AT_ONCE", 100)
    assert read(FILES[form]).notices[0] == TURN_NOTICE
    table = read(FILES[form], transpose=True)
    np.testing.assert_array_equal(table.frame[UPRIGHT.columns], UPRIGHT)
    assert table.frame[default_label(table)].tolist() == CLASSES
    assert sum(column.is_feature for column in table.columns) == 13
    assert TURN_NOTICE not in table.notices


def test_numbered_classes_are_found_among_genes_of_few_values():
    groups = pd.DataFrame([[0, 1] * 8], ["group"], GENES.columns)
    data = pd.concat([groups, GENES.round().astype(int)]).to_csv()
    assert TURN_NOTICE in read(data).notices
    assert default_label(read(data, transpose=True)) == "group"


def test_a_bare_matrix_loses_no_sample():
    data = pd.concat([GENES, CLASS_ROW]).to_csv(index=False, header=False)
    table = read(data, transpose=True)
    assert table.frame[default_label(table)].tolist() == CLASSES


def test_a_table_that_cannot_be_read_unturned_names_the_flag(monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 15)
    with pytest.raises(InputError, match=r"17 columns.*--transpose"):
        read(FILES["csv"])
    assert len(read(FILES["csv"], transpose=True).frame) == 16
    monkeypatch.setattr(limits, "MAX_COLUMNS", 10)
    with pytest.raises(InputError, match="14 columns, and the limit is 10"):
        read(FILES["csv"], transpose=True)


@pytest.mark.parametrize("label", [CLASSES, [0, 1] * 8])
def test_units_under_an_ordinary_header_bring_no_offer(label):
    header, _, rows = UPRIGHT.assign(ill=label).to_csv().partition("\n")
    assert TURN_NOTICE not in read(f"{header}\nunit,{'mg,kg,' * 6}mg\n{rows}").notices


@pytest.mark.parametrize(
    "names",
    [[f"{name}_{n}" for n, name in enumerate(CLASSES)], [f"Group {c}" for c in "ABCDEFGHIJKLMNOP"]],
)
def test_samples_named_after_their_classes_bring_no_offer(names):
    ordinary = UPRIGHT.round().astype(int).set_axis(names).assign(ill=[0, 1] * 8)
    assert TURN_NOTICE not in read(ordinary.to_csv()).notices


def test_a_row_that_lacks_a_cell_is_refused():
    with pytest.raises(InputError, match="“KRAS” has 3 cells, but most rows have 17"):
        read(FILES["csv"] + "KRAS,1,2\n", transpose=True)


def test_a_geo_series_gives_characteristics_and_probes():
    data = geo_series(GENES.mask(GENES.iloc[0, 0] == GENES))
    with pytest.raises(InputError, match=r"GEO series.*--transpose"):
        read(data)
    table = read(data, transpose=True)
    assert list(table.frame) == ["sample", "Sex", "disease state", "tissue", *UPRIGHT]
    assert table.frame[default_label(table)].tolist() == CLASSES
    assert (table.column("sample").kind, table.column("TP53").missing) == ("identifier", 1)


def test_an_older_series_has_its_classes_in_the_source():
    lines = gzip.decompress(geo_series()).splitlines(keepends=True)
    table = read(b"".join(line for line in lines if b"character" not in line), transpose=True)
    assert table.frame[default_label(table)].tolist() == CLASSES


def test_a_series_without_its_measurements_says_so():
    with pytest.raises(InputError, match="supplementary files"):
        read(geo_series(GENES[:0]), transpose=True)
    with pytest.raises(InputError, match="cut short"):
        read(gzip.decompress(geo_series())[:-99], transpose=True)
