"""Notices and errors are still messages when they reach a table, a task or the user."""

import gettext
import re

import numpy as np
import pytest

from ensdiv_core import InputError, languages
from ensdiv_core.messages import either
from ensdiv_core.tables.columns import KIND_TITLES
from ensdiv_core.tables.joining import read_files
from ensdiv_core.tables.options import CHOOSABLE_KINDS, Options
from ensdiv_core.tables.reading import read_with
from ensdiv_core.tables.task import make_task
from tests.tables import leaky


class Capitals(gettext.NullTranslations):
    def gettext(self, template):
        return re.sub(r"(\{.*?\})|[a-z]", lambda match: match[1] or match[0].upper(), template)


@pytest.fixture(autouse=True)
def in_capitals(monkeypatch):
    monkeypatch.setattr(languages, "catalogue", lambda code: Capitals())


def assert_translated(text):
    assert str(text).isupper(), str(text)


def test_the_notices_of_a_table_and_its_task_are_translated():
    frame = leaky.visits(name="SUBJECT").rename(columns=str.upper)
    frame["Y"] = frame["Y"].str.upper()
    frame = frame.assign(COPY=frame["Y"] + "É", SAME=1, A=frame["A"].astype(str))
    frame.loc[3, "A"], frame.loc[5, "Y"] = "X", np.nan
    data = frame.to_csv(index=False).encode("cp1252") + b"NOTES\n"
    table = read_with(data, Options())
    task = make_task(table, "Y")
    assert [guard.kind for guard in task.guards] == ["leak", "groups"]
    encoding, footer = table.notices
    assert str(encoding).startswith("THE FILE IS NOT UNICODE")
    for text in (footer, *table.left_out(), *table.oddities(), *task.notices):
        assert_translated(text)


def test_an_error_stays_translated_behind_its_files_name():
    with pytest.raises(InputError) as refusal:
        read_files([("A.CSV", b"A,B\n")], Options())
    assert_translated(refusal.value)


def test_each_kind_has_a_title():
    assert set(KIND_TITLES) == {*CHOOSABLE_KINDS, "constant", "empty"}


def test_a_thousand_alternatives_can_be_listed():
    items = list(map(str, range(1000)))
    assert str(either(items)) == " OR ".join(items)
