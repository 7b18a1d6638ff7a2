"""A translator can reach every word on the pages, and what they keep is in no language."""

import io
import json
import re
from unittest.mock import Mock, patch

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from ensdiv_core import set_language
from ensdiv_core.lessons.course import LESSONS
from ensdiv_core.messages import Message, tr
from ensdiv_core.team.decision.goals import GOALS
from pages.parts.common import charts, downloads, frame, text, uploads
from pages.parts.last_steps import one_row
from pages.parts.learn import navigation
from tests import pseudo_language
from tests.pages.screen import named, says
from tests.pseudo_language import (
    english_in,
    in_figure,
    in_file,
    in_html,
    in_latex,
    translate,
    write_predictions,
    write_records,
    write_table,
)

# The fields of Streamlit's elements that a user does not read.
UNSEEN = {"id", "form_id", "icon", "type", "tag", "anchor", "content_icon", "autocomplete"}
# These tables are shown as their files have them, and programs read those.
PREDICTIONS_FILE = r"^(?:prediction|(?:probability|vote_share)_.|reason_\d)$"
MATCHES_FILE = r"^(?:id_[ab]|score|known|group_id|match.*|non-match.*|(?:名称|all fields): .*)$"
THREE = {"classifiers": ["tree", "lda", "naive-bayes"]}
QUICK = {
    f"{page}-{name}": value
    for page in ("search", "compare")
    for name, value in {"members": 3, "expert-recommended-n_iterations": 2}.items()
}


def in_proto(proto):
    for field, value in proto.ListFields():
        for item in value if field.is_repeated else [value]:
            if isinstance(item, str) and field.name not in UNSEEN:
                yield re.sub(
                    r":material/\w+:|:\w+-badge|%[.\d+]*[a-z]|[\\\N{WORD JOINER}]", "", item
                )
            elif field.message_type:
                yield from in_proto(item)


def in_table(element):
    cells, configs = element.value, json.loads(element.proto.columns or "{}")
    headings = [configs.get(name, {}).get("label", name) for name in cells.columns]
    words = [*headings, cells.index.name, *cells.index]
    for name, column in cells.items():
        options = configs.get(name, {}).get("type_config", {}).get("options", [])
        # A column with options holds ids, and shows their labels.
        words += [each["label"] if isinstance(each, dict) else each for each in options or column]
    return [word for word in words if isinstance(word, str)]


def in_page(page):
    for element in page.main:
        if element.type == "dataframe":
            yield from in_table(element)
        elif element.type == "html":
            yield from in_html(element.proto.body)
        elif element.type == "latex":
            yield from in_latex(element.value)
        elif element.type == "code":
            yield from [] if element.language in ("python", "bash") else element.value.splitlines()
        elif element.proto is not None:
            yield from in_proto(element.proto)


def key_of(row_of_tabs):
    return row_of_tabs.proto.id.split("-", 2)[2]


def in_every_tab(page, outer=()):
    """Yield a page's texts with each tab open in turn, and each tab within those."""
    assert not page.exception
    yield from in_page(page)
    rows = {
        key_of(row): [tab.label for tab in row.children.values()]
        for row in page.get("tab_container")
    }
    for key in rows.keys() - set(outer):
        for label in rows[key]:
            for opened_key, opened in (path := {**dict(outer), key: label}).items():
                page.session_state[opened_key] = opened
            yield from in_every_tab(page.run(), path)


@pytest.fixture
def english_on(open_page, monkeypatch):
    """Give the English that is left on an open page, in its charts and in its downloads.

    All is first drawn in English, so the runs and caches are those of an English visitor.
    """
    texts, files = [], {}

    def chart(data, **_):
        texts.extend([data.get("title", ""), *in_figure(json.loads(data.get("figure", "{}")))])

    def download(make, key, label, name, help="", **_):
        texts.extend([label, help])
        files[key] = name, make

    def read(name, page, *allowed):
        list(in_every_tab(page))
        texts.clear()
        files.clear()
        with pseudo_language.in_use():
            shown = list(in_every_tab(open_page(name, token=page.session_state.token)))
            for file_name, make in files.values():
                if file_name.endswith((".html", ".tex", ".csv")):
                    shown += in_file(file_name, make())
        assert any(not text.isascii() for text in shown)
        return english_in([*shown, *texts], *allowed)

    def unfolded(key, title, view):
        st.text(str(title))
        view()

    monkeypatch.setattr(text, "folded", unfolded)
    monkeypatch.setattr(charts, "_component", lambda: chart)
    monkeypatch.setattr(downloads, "_draw", download)
    monkeypatch.setattr(st, "page_link", lambda page, label, **_: texts.append(label))
    return read


@pytest.fixture
def open_table(open_page, tmp_path):
    def open_(name, path=None, **choices):
        path = path or write_table(tmp_path)
        return open_page(name, path, **{"table-name": path.name}, **choices)

    return open_


@pytest.fixture
def upload(monkeypatch):
    def upload_(path):
        file, kept = io.BytesIO(path.read_bytes()), uploads.kept
        file.name = file.file_id = path.name
        monkeypatch.setattr(uploads, "kept", lambda *given, **how: kept(*given, **how) or [file])

    return upload_


@pytest.fixture
def explained_rows(upload, monkeypatch, tmp_path):
    """New rows are uploaded, and the first row of each table is clicked."""
    upload(write_table(tmp_path, seed=9))
    clicked = one_row.clicked
    monkeypatch.setattr(
        one_row,
        "clicked",
        lambda rows, *more, **look: clicked(rows, *more, **look) or rows.index[0],
    )


def started(page):
    return page.button(key="start").click().run()


def with_tab(page, label):
    for row in page.get("tab_container"):
        if label in [tab.label for tab in row.children.values()]:
            page.session_state[key_of(row)] = label
    return page.run()


def test_a_message_that_reaches_a_page_untranslated_is_found(english_on, open_page, monkeypatch):
    def heading(_):
        st.title(tr("Reached"))
        st.button("Go", help=Message("Missed"))

    monkeypatch.setattr(text, "heading", heading)
    assert set(english_on("runs", open_page("runs"))) == {"Go", "Missed"}


@pytest.mark.parametrize("name", ["data", "search", "match", "runs"])
def test_a_page_before_any_table(english_on, open_page, name):
    assert not english_on(name, open_page(name))


def test_the_frame():
    with pseudo_language.in_use(), patch.object(frame, "st") as streamlit:
        frame.navigation()
        for name in frame.PAGES:
            frame.footer(Mock(url_path=name))
    texts = [call.kwargs["title"] for call in streamlit.Page.call_args_list]
    texts += [call.kwargs["label"] for call in streamlit.page_link.call_args_list]
    assert not english_in([*texts, *streamlit.markdown.call_args.args])


@pytest.mark.slow
def test_data(english_on, open_table, tmp_path):
    assert not english_on("data", open_table("data", write_table(tmp_path, encoding="gb18030")))


def test_diversity(english_on, open_table):
    page = open_table("diversity", **THREE, **{"table-pair": ["Tree", "LDA"]})
    assert not english_on("diversity", page)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("n_classes", "choices"),
    [
        (2, {"team-rule": "everyone"}),
        (3, {"table-team": ["Tree", "LDA"], "table-teams-tried": [["LDA", "Tree"]]}),
        (2, {"team-rule": "single", "team-vote": "hard", "table-set-aside": True}),
    ],
)
def test_team(english_on, open_table, explained_rows, tmp_path, n_classes, choices):
    page = open_table("team", write_table(tmp_path, n_classes), **THREE, **choices)
    english = english_on("team", page, PREDICTIONS_FILE)
    assert not english


@pytest.mark.slow
@pytest.mark.parametrize(("n_classes", "goal"), [*((2, goal) for goal in GOALS), (3, "costs")])
def test_a_goal(english_on, open_table, tmp_path, n_classes, goal):
    page = with_tab(open_table("team", write_table(tmp_path, n_classes), **THREE), "Decide")
    assert not english_on("team", named(page.button_group, ".*-kind").set_value(goal).run())


@pytest.mark.slow
@pytest.mark.parametrize("name", ["data", "diversity", "team"])
def test_a_users_own_predictions(english_on, open_table, upload, tmp_path, name):
    upload(path := write_predictions(tmp_path))
    page = open_table(name, path, **{"table-label": "类别"})
    assert not english_on(name, page, PREDICTIONS_FILE)


@pytest.mark.slow
def test_search_and_runs(english_on, open_page, open_table, explained_rows, store):
    page = started(open_table("search", **QUICK, **{"search-goal": "few"}))
    english, token = english_on("search", page, PREDICTIONS_FILE), page.session_state.token
    runs = open_page("runs", token=token)
    named(runs.toggle, "runs-automatic").set_value(True).run()
    for run in store.runs():
        named(runs.radio, "runs-open").set_value(run.id).run()
        english |= english_on("runs", runs, PREDICTIONS_FILE)
    english |= english_on("runs", named(runs.selectbox, "runs-beside").select_index(1).run())
    assert not english


@pytest.mark.slow
@pytest.mark.parametrize("experiment", ["methods", "sweep"])
def test_compare(english_on, open_page, open_table, tmp_path, store, experiment):
    further = write_table(tmp_path, seed=1)
    choices = {
        "compare-experiment": experiment,
        "compare-methods": ["pareto", "ig", "tree"],
        "compare-protocol": "both",
        "compare-repeats": 1,
        "compare-files": {further.name: store.files.put(further.read_bytes())},
    }
    english = english_on("compare", started(open_table("compare", **QUICK, **choices)))
    assert not english


@pytest.mark.slow
@pytest.mark.parametrize("holds", ["some", "all"])
def test_match(english_on, open_table, tmp_path, store, holds):
    files = {
        side: [path.name, store.files.put(path.read_bytes())]
        for side, path in zip(["a", "b", "known"], write_records(tmp_path), strict=True)
    }
    choices = {"match-files": files, "match-input-members": 1, "match-input-complete": holds}
    page = open_table("match", **choices)
    english = english_on("match", started(page), MATCHES_FILE)
    assert not english


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_learn(english_on, open_page, monkeypatch, lesson):
    monkeypatch.setattr(navigation, "LESSONS", {lesson: LESSONS[lesson]} | LESSONS)
    assert not english_on("learn", open_page("learn"))


def two_tabs():
    import streamlit as st

    from ensdiv_core.messages import Message
    from pages.parts.common import text

    first, second = Message("First"), Message("Second")
    st.button("Go", on_click=text.open_tab, args=["tabs", second])
    text.tabs("tabs", {first: lambda: st.write("one"), second: lambda: st.write("two")})


def test_a_tab_stays_open_when_the_language_changes():
    page = AppTest.from_function(two_tabs, default_timeout=60).run()
    assert says(page) == "one"
    assert says(page.button[0].click().run()) == "two"
    with pseudo_language.in_use():
        assert says(page.run()) == "two"
    assert [tab.label for tab in page.tabs] == [translate("First"), translate("Second")]


def test_a_translated_option_is_stored_by_its_id(open_table):
    with pseudo_language.in_use():
        page = open_table("data")
        named(page.selectbox, "table-folds").select(translate("By time")).run()
    assert page.session_state.choices["table-folds"] == "time"
    assert page.error[0].value.startswith(translate("Folds are to go by time"))


def test_the_data_page_keeps_its_tab_when_the_language_changes(open_table):
    page = with_tab(open_table("data"), "Columns")
    set_language("zh")
    assert page.run().session_state["data-tabs"] == "列"


def test_reading_a_run_in_chinese_does_not_rename_it(open_page, store, tmp_path, ensdiv):
    ensdiv("match", *write_records(tmp_path)[:2])
    set_language("zh")
    page = open_page("runs").run()
    assert named(page.text_input, "name-.*").value == "甲.csv和乙.csv"
    assert [run.name for run in store.runs()] == ["甲.csv and 乙.csv"]


@pytest.mark.slow
def test_the_reasons_of_new_rows_follow_the_language(open_table, upload, tmp_path):
    upload(write_table(tmp_path, seed=9))
    page = with_tab(open_table("team", **THREE), "Take it away")

    def reasons():
        page.session_state["team-tabs"] = "Take it away"  # It is what a browser would report.
        return page.run().dataframe[-1].value["reason_1"].str.cat()

    [toggle] = (each for each in page.toggle if each.label == "Add reasons")
    toggle.set_value(True)
    assert " points)" in reasons()
    set_language("zh")
    assert "个百分点" in reasons()
