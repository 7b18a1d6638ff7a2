from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import app
from ensdiv_core.models import out_of_fold
from pages.parts import charts

ROOT = Path(app.__file__).parent


@pytest.fixture
def open_page(monkeypatch):
    """A page's script in a session of its own. Charts are drawn only in the browser tests."""
    monkeypatch.setattr(charts, "_component", lambda: lambda **data: None)
    monkeypatch.setattr("streamlit.page_link", lambda *page, **look: None)

    def open_(name, file=None, **choices):
        script = (
            "import pathlib, runpy, streamlit as st\n"
            "from pages.parts import table, text, workspace\n"
            "is_new = 'token' not in st.session_state\n"
            "workspace.attach()\n"
            f"if is_new and {file is not None}:\n"
            f"    table.open_file('t.csv', pathlib.Path({str(file)!r}).read_bytes())\n"
            f"    st.session_state.choices.update({choices!r})\n"
            "with text.explained():\n"
            f"    runpy.run_path({str(ROOT / 'pages' / f'{name}.py')!r})\n"
        )
        page = AppTest.from_string(script, default_timeout=120).run()
        assert not page.exception
        return page

    return open_


@pytest.mark.parametrize("name", ["data", "diversity", "team", "search", "compare"])
def test_without_a_table_a_page_offers_the_samples(open_page, name):
    assert "Sonar" in [button.label for button in open_page(name).button]


@pytest.mark.parametrize("name", ["data", "diversity", "team", "search", "compare"])
def test_a_label_of_measurements_is_explained_on_every_page(open_page, messy_file, name):
    page = open_page(name, messy_file, **{"table-label": "=1+1"})
    assert "looks like a measurement" in page.error[0].value


def test_adding_a_classifier_trains_only_that_one(open_page, messy_file, monkeypatch):
    page = open_page("diversity", messy_file, classifiers=["tree", "lda"])
    trained, fit = [], out_of_fold.Validation.fit

    def counted(self, task, recipe, rows):
        trained.append(recipe.key)
        return fit(self, task, recipe, rows)

    monkeypatch.setattr(out_of_fold.Validation, "fit", counted)
    page.button_group(key="classifiers").set_value(["tree", "lda", "naive-bayes"]).run()
    assert trained == ["naive-bayes"] * 5


def test_a_team_is_checked_on_rows_that_were_set_aside(open_page, messy_file):
    choices = {
        "classifiers": ["tree", "lda", "knn"],
        "table-set-aside": True,
        "table-team": ["Tree"],
    }
    page = open_page("team", messy_file, **choices)
    assert any("picked by eye" in caption.value for caption in page.caption)
    page.button(key="check").click().run()
    assert any("rows that were set aside" in caption.value for caption in page.caption)


@pytest.mark.parametrize(
    "lesson", ["good-and-different", "boundaries", "sc-and-q", "colony", "selection-bias"]
)
def test_each_lesson_has_a_link_and_a_thing_to_notice(open_page, lesson):
    page = open_page("learn").button_group(key="lesson").set_value(lesson).run()
    assert not page.exception
    assert len(page.info) == 1
    assert lesson in page.query_params["lesson"]


@pytest.mark.parametrize("name", ["data", "diversity", "team", "search"])
def test_a_leak_is_named_wherever_scores_are_shown(open_page, messy_frame, tmp_path, name):
    messy_frame.assign(last=messy_frame["grade"] + "!").to_csv(tmp_path / "leak.csv", index=False)
    page = open_page(name, tmp_path / "leak.csv", classifiers=["tree", "lda"])
    assert "gives the label away" in page.warning[0].value


def test_folds_by_group_need_their_column(open_page, messy_file):
    page = open_page("diversity", messy_file, **{"table-folds": "group"})
    assert "Pick the column" in page.error[0].value
