"""Values that are easy to misread, each with the value that it must have."""

import numpy as np
import pandas as pd
import pytest

from ensdiv_core.errors import Notice
from ensdiv_core.tables.label import default_label
from ensdiv_core.tables.task import make_task
from tests.tables import leaky
from tests.tables.files import column_of, read


@pytest.mark.parametrize(
    "values",
    [
        {"3.2万": 32_000, "9120": 9120, "1.1亿": 110_000_000, "760": 760},
        {"3.2K": 3200, "912": 912, "1.5M": 1_500_000, "76": 76},
        {"30余万": 300_000, "45万": 450_000, "约12万": 120_000}
        | {f"{n}万": n * 1e4 for n in range(9)},
        {"₹1.2 Cr": 12_000_000, "₹1.5 Lakh": 150_000, "₹900": 900},
        {f"{n}千/月": n * 1000 for n in range(3, 9)} | {f"{n}万/月": n * 1e4 for n in range(1, 7)},
        {"5%": 0.05, "12%": 0.12, "0.05": 0.05, "0.3": 0.3, "1.2": 1.2},
        {"$3.2k": 3200, "$912": 912, "$40": 40},
        {f"{n}.5 kg": n + 0.5 for n in range(12)},
        {">500": 500, "<3": 3} | {str(n): n for n in range(10, 400, 30)},
        {'="31.5"': 31.5, '="7"': 7, '="0.25"': 0.25},
    ],
    ids=lambda values: next(iter(values)),
)
def test_what_stands_around_a_number_gives_its_value(values):
    column, found = column_of(list(values) * 4)
    assert column.kind == "number"
    assert found.tolist() == list(values.values()) * 4


@pytest.mark.parametrize(
    "forms",
    [
        ("${}", "¥{}", "€{}"),
        ("{}万美元", "{}万人民币"),
        ("{} CAD", "${}"),
        ("{}p", "£{}"),
        ("${} Mil", "${} Billion"),
    ],
    ids=str,
)
def test_amounts_in_different_currencies_or_unknown_scales_are_not_merged(forms):
    column, found = column_of([form.format(n) for n in range(10, 20) for form in forms])
    assert column.kind != "number"
    assert found.nunique() == 10 * len(forms)


def test_a_letter_among_small_numbers_is_no_factor():
    _, found = column_of(["6M", "3W", *map(str, range(20, 80))])
    assert (found.isna().sum(), found.max()) == (2, 79)


@pytest.mark.parametrize("form", ["%d/%m/%y", "%y/%m/%d"])
@pytest.mark.parametrize("step", ["ME", "SMS"])
def test_a_series_of_short_dates_keeps_its_order(form, step):
    days = pd.date_range("2011-01-01", "2024-12-31", freq=step)
    assert column_of(days.strftime(form))[1].tolist() == days.tolist()


def test_a_notice_of_the_reader_is_a_warning():
    with pytest.warns(Notice, match="“5.5K” in row 1 is read as 5,500"):
        column_of(["5.5K", "812", "430"])


@pytest.mark.parametrize("last", ["sex", "抽样权重", "pweight", "is_train"])
def test_a_later_column_does_not_take_the_place_of_the_label(as_table, last):
    name = "label" if last == "sex" else "relapse"
    frame = leaky.noise(60).rename(columns={"y": name}).assign(**{last: [1, 2, 2] * 20})
    assert default_label(as_table(frame)) == name


def test_numbers_too_large_to_compute_with_are_called_so():
    column, _ = column_of([f"{n}e300" for n in range(1, 9)])
    assert not column.is_feature
    assert "too large" in column.note


@pytest.mark.parametrize(
    ("cells", "n_values"),
    [
        (["BB"] * 20 + ["Bb"] * 9 + ["bb"], 3),
        (["g"] * 15 + ["G"] * 15, 2),
        (["north"] * 20 + ["North"] + ["south"] * 9, 2),
        (["dark red"] * 10 + ["dark\xa0red"] * 10 + ["blue"] * 10, 2),
        (["VIP"] * 10 + ["\uff36\uff29\uff30"] * 10 + ["new"] * 10, 2),
    ],
    ids=["genotypes", "two common codes", "a slip", "no-break space", "full width"],
)
def test_only_a_slip_or_a_look_alike_joins_another_spelling(as_table, cells, n_values):
    assert column_of(cells)[1].nunique() == n_values
    assert len(make_task(as_table(leaky.noise(30).assign(y=cells))).classes) == n_values


@pytest.mark.parametrize(
    ("dates", "options"),
    [
        ({"04/02/2023": "2023-02-04", "2023-03-09": "2023-03-09", "27/02/2023": "2023-02-27"}, {}),
        ({"04/02/2023": "2023-02-04", "2023-03-09": "2023-03-09"}, {"day_first": True}),
        ({"04-02-23": "2023-02-04", "27-02-23": "2023-02-27", "11-12-23": "2023-12-11"}, {}),
        ({"14/02/58": "1958-02-14", "27/03/99": "1999-03-27", "15/03/04": "2004-03-15"}, {}),
        (
            {
                "2023-02-04 09:30 EST": "2023-02-04 14:30",
                "2023-07-04 09:30 EDT": "2023-07-04 13:30",
            },
            {},
        ),
    ],
    ids=["among ISO dates", "as chosen", "short years", "last century", "named zones"],
)
def test_a_column_of_dates_has_one_order(dates, options):
    _, found = column_of(list(dates) * 4, **options)
    assert found.tolist() == [pd.Timestamp(date) for date in dates.values()] * 4


def test_the_dates_of_an_arff_file_have_the_format_that_it_declares():
    header = '@relation r\n@attribute day date "dd/MM/yyyy"\n@attribute y {a,b}\n@data\n'
    days = read(header + "03/04/2021,a\n05/06/2021,b\n").frame["day"]
    assert days.tolist() == [pd.Timestamp(2021, 4, 3), pd.Timestamp(2021, 6, 5)]


@pytest.mark.parametrize(
    "last",
    [{"sample_weight": [0.5, 2] * 30}, {"weight": [1, 3] * 30}, {"pH": np.arange(60) / 7}],
    ids=lambda last: next(iter(last)),
)
@pytest.mark.parametrize("position", [0, 4])
def test_the_guessed_label_can_hold_classes_and_is_no_weight(as_table, last, position):
    frame = leaky.noise(60, classes=[1, 2, 3])
    frame.insert(position, "kind", frame.pop("y"))
    assert default_label(as_table(frame.assign(**last))) == "kind"
