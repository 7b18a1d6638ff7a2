"""Which strings are text, which dates are features, and how new rows' dates are read."""

import numpy as np
import pandas as pd
import pytest

from ensdiv_core import InputError
from ensdiv_core.runs import formats
from ensdiv_core.tables.cuts import equal_cuts
from ensdiv_core.tables.date_parts import DatePart, parts_of
from ensdiv_core.tables.dates import DateStyle
from ensdiv_core.tables.features import of_kind
from ensdiv_core.tables.new_values import read_dates
from ensdiv_core.tables.task import make_task

N = 300
RNG = np.random.default_rng(0)
Y = RNG.integers(2, size=N)
DAYS = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(700, size=N), "D"))


def made_up(n_words, letters="bdfgklmnprstaeiou", joint=" ", length=5, vocabulary=150):
    rng = np.random.default_rng(n_words)
    words = ["".join(rng.choice(list(letters), length)) for _ in range(vocabulary)]
    return [joint.join(rng.choice(words, n_words)) for _ in range(N)]


def titled(values):
    return [value.title() for value in values]


def frame_with(**columns):
    return pd.DataFrame({"x": np.random.default_rng(1).normal(size=N).round(3), **columns, "y": Y})


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("review", made_up(15), "text"),
        ("title", made_up(2), "text"),
        ("评论", made_up(3, "好吃快慢送餐味道", "，", 3), "text"),
        ("समीक्षा", made_up(4, ["कि", "ता", "बें", "हो"], length=3), "text"),
        ("name", titled(made_up(7)), "text"),
        ("link", [f"https://example.org/{path}" for path in made_up(2, joint="/")], "text"),
        ("product", titled(made_up(2)), "text"),
        ("what", titled(made_up(3)), "text"),
        ("tags", made_up(3, joint="|"), "text"),
        ("review", made_up(15)[:100] * 3, "text"),
        ("job", titled(made_up(2))[:60] * 5, "category"),
        ("name", titled(made_up(2)), "identifier"),
        ("seen by", titled(made_up(2)), "identifier"),
        ("Name", [f"{n.replace(' ', ', Mr. ', 1)}" for n in titled(made_up(3))], "identifier"),
        ("Surname", titled(made_up(1)), "identifier"),
        ("姓名", made_up(1, "甲乙丙丁戊己庚辛", length=3), "identifier"),
        ("甲", made_up(1, "甲乙丙丁戊己庚辛壬癸子丑寅卯", length=3, vocabulary=9000), "identifier"),
        ("contact", [f"{n}@example.org" for n in made_up(1)], "identifier"),
        ("from", [f"{n} <{n[:5]}@example.org>" for n in made_up(2)], "identifier"),
        ("doctor_name", made_up(2), "identifier"),
        ("page", [f"https://example.org/users/{n}" for n in range(N)], "identifier"),
        ("ref", [f"ORD-EU {n:05}" for n in range(N)], "identifier"),
        ("hash", [RNG.bytes(32).hex() for _ in range(N)], "identifier"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_words_count_and_what_only_names_a_row_does_not(as_table, name, values, kind):
    table = as_table(frame_with(**{name: values}))
    assert table.column(name).kind == kind
    assert (name in make_task(table, "y").features) == (kind != "identifier")


def test_phrases_that_share_a_label_are_kept_as_text_within_their_groups(as_table):
    jobs = np.array(made_up(2)[:60])
    frame = pd.DataFrame(
        {"x": RNG.normal(size=N), "job": np.tile(jobs, 5), "y": np.tile(Y[:60], 5)}
    )
    task = make_task(as_table(frame), "y")
    assert (task.groups.max() + 1, of_kind(task.X, "text")) == (60, ["job"])


def test_a_stored_task_keeps_its_text_and_dates(tickets, store):
    stored, files = formats.write_task(tickets, [])
    for data in files:
        store.files.put(data)
    again, _ = formats.read_task(store.files, stored)
    assert (of_kind(again.X, "text"), again.digest) == (["message"], tickets.digest)


def test_the_parts_of_dates_and_their_gap():
    booked = pd.to_datetime(["2024-02-29 17:30", "2024-02-27 06:00", None])
    X = pd.DataFrame(
        {"a": booked, "b": pd.to_datetime(["2024-02-29 00:00", "2024-02-28 18:00", None])}
    )
    parts = {(p.column, p.part): p.of(X).tolist()[:2] for p in parts_of(["a", "b"])}
    assert parts["b", "gap"] == [0, 1.5]  # A day with no time is not before its own afternoon.
    assert [parts["a", part][0] for part in ("month", "day", "day_of_week", "hour")] == [
        2,
        29,
        3,
        17,
    ]
    assert all(np.isnan(part.of(X)[2]) for part in parts_of(["a", "b"]))
    assert all(DatePart.named(part.name) == part for part in parts_of(["a", "b"]))


def days(numbers):
    return pd.to_timedelta(numbers, "D")


LEAKS = {
    "filled for one class": {"d": DAYS.where((Y == 1) & (np.arange(N) % 3 == 0))},
    "a placeholder for the others": {"d": DAYS.astype(str).where(Y == 1, "9999-12-31")},
    "collected class by class": {"d": DAYS + days(800 * Y)},
    "a gap that is the label": {
        "due": DAYS,
        "d": DAYS + days(np.where(Y, 8, 0) + np.arange(N) % 6),
    },
    "one for each row": {"d": pd.date_range("2024-01-01", periods=N, freq="h")},
}


@pytest.mark.parametrize("columns", LEAKS.values(), ids=LEAKS)
def test_a_date_that_tells_the_label_or_counts_the_rows_is_left_out(as_table, columns):
    table = as_table(frame_with(**columns))
    task = make_task(table, "y")
    assert [(guard.kind, guard.column) for guard in task.guards] == [("leak", "d")]
    assert "d" not in task.features
    assert "d" in make_task(table, "y", keep=["d"]).features


def test_dates_that_only_bear_on_the_label_stay(as_table):
    hours = pd.date_range("2024-01-01", periods=N, freq="h")
    by_night = frame_with(d=hours).assign(y=(hours.hour < 6) ^ (RNG.random(N) < 0.1))
    waiting = frame_with(due=DAYS, d=DAYS + days(RNG.poisson(4 + 3 * Y)))
    for frame in (by_night, waiting):
        task = make_task(as_table(frame), "y")
        assert (task.guards, task.date_for_folds) == ((), "d")
    assert make_task(as_table(waiting), "y", time="d").date_for_folds is None


@pytest.mark.parametrize(
    ("style", "cell", "expected"),
    [
        (DateStyle("day", 2020), "01/02/2031", "2031-02-01"),
        (DateStyle("month", 2020), "01/02/2031", "2031-01-02"),
        (DateStyle("day", 2020), "01/02/45", "2045-02-01"),
        (DateStyle("day", 1960), "01/02/21", "1921-02-01"),
        (DateStyle("year", 2020), "21/02/03", "2021-02-03"),
        (DateStyle("day", 2020), "2031-01-02T08:00:00+08:00", "2031-01-02"),
        (DateStyle(None, 2020, 8), "2031-01-01T21:00:00Z", "2031-01-02 05:00"),
        (DateStyle(None, 2020, 8), "2031-01-02 05:00", "2031-01-02 05:00"),
        (DateStyle(None, 2020, -5, (("CST", -6),)), "2031-01-02 10:00 CST", "2031-01-02 11:00"),
        (DateStyle(None, 2020), "2 March 2031", "2031-03-02"),
        (DateStyle(None, 2020), "2031年3月2日", "2031-03-02"),
    ],
)
def test_one_new_date_is_read_as_the_training_table_wrote_them(style, cell, expected):
    [date] = read_dates("d", pd.Series([cell]), style, None).values
    assert date == pd.Timestamp(expected)


@pytest.mark.parametrize(
    ("zones", "hour"),
    [(["+05:30"], 5), (["-04:00", "-05:00", "-05:00"], 5), (["+02:00", "+08:00"], 21)],
)
def test_times_from_one_place_keep_its_clock(as_table, zones, hour):
    times = DAYS.astype(str) + "T05:00:00" + np.resize(zones, N)
    assert make_task(as_table(frame_with(d=times)), "y").X["d"].dt.hour[1] == hour


def test_a_new_date_in_an_unknown_order_is_not_guessed():
    cells = pd.Series(["01/02/2031"])
    with pytest.raises(InputError, match="--day-first"):
        read_dates("d", cells, DateStyle(None, 2020), None)
    assert read_dates("d", cells, DateStyle(None, 2020), True).values[0].month == 2


def test_a_spreadsheets_day_numbers_are_not_taken_for_missing_dates():
    with pytest.raises(InputError, match="The first is “45000”"):
        read_dates("d", pd.Series(range(45_000, 45_020)).astype(str), DateStyle(), None)


def test_a_measurement_is_cut_as_pandas_cuts_it(as_table):
    prices = pd.Series(RNG.lognormal(5, 1, N).round(2))
    table = as_table(frame_with().assign(y=prices))
    with pytest.raises(InputError, match="ensdiv predicts classes"):
        make_task(table, "y")
    in_three = make_task(table, "y", cut_at=equal_cuts(prices, 3))
    assert in_three.y.tolist() == pd.qcut(prices, 3, labels=False).tolist()
    in_two = make_task(table, "y", cut_at=[150])
    assert (in_two.classes, in_two.positive_class) == (("1: ≤ 150", "2: > 150"), "2: > 150")
    assert in_two.y.tolist() == (prices > 150).tolist()
    with pytest.raises(InputError, match="No row falls in the class “2: > 1000000”"):
        make_task(table, "y", cut_at=[1e6])


@pytest.mark.parametrize(("values", "cuts"), [([0] * 8 + [5, 9], [0]), ([1, 2] + [7] * 8, [2])])
def test_ties_leave_no_equal_group_empty(values, cuts):
    assert equal_cuts(pd.Series(values), 3) == cuts
