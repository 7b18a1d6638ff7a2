from dataclasses import replace
from pathlib import Path

import pytest

import app
from ensdiv_core.learners.registry import LEARNERS
from ensdiv_core.lessons.course import LESSONS
from ensdiv_core.runs import workspaces
from pages.parts.common import widgets
from tests.pages.screen import named, says

ROOT = Path(app.__file__).parent


@pytest.mark.parametrize("name", ["data", "diversity", "team", "search", "compare"])
def test_without_a_table_a_page_offers_the_samples(open_page, name):
    assert "Sonar" in [button.label for button in open_page(name).button]


@pytest.mark.parametrize("name", ["data", "diversity", "team", "search", "compare"])
def test_a_label_of_measurements_is_explained_on_every_page(open_page, messy_file, name):
    page = open_page(name, messy_file, **{"table-label": "=1+1"})
    assert "ensdiv predicts classes" in (says(page) if name == "data" else page.error[0].value)


def test_adding_a_classifier_trains_only_that_one(open_page, messy_file, fits):
    page = open_page("diversity", messy_file, classifiers=["tree", "lda"])
    fits.clear()
    named(page.multiselect, "classifiers").set_value(["tree", "lda", "naive-bayes"]).run()
    assert fits == ["naive-bayes"] * 5


def test_log_loss_takes_the_hard_vote_off_offer_and_gives_it_back(open_page, messy_file):
    page = open_page(
        "team", messy_file, classifiers=["tree", "lda", "knn"], **{"team-vote": "hard"}
    )
    named(page.selectbox, "team-aim").set_value("Log loss").run()
    assert named(page.button_group, "team-vote").value == "weighted"
    assert "judged by log loss" in says(page)
    named(page.selectbox, "team-aim").set_value("F1").run()
    assert named(page.button_group, "team-vote").value == "hard"


def test_a_team_is_checked_on_rows_that_were_set_aside(open_page, messy_file):
    choices = {
        "classifiers": ["tree", "lda", "knn"],
        "table-set-aside": True,
        "table-team": ["Tree"],
    }
    page = open_page("team", messy_file, **choices)
    assert any("picked by eye" in caption.value for caption in page.caption)
    named(page.button, "check").click().run()
    assert any("come from rows that were set aside" in caption.value for caption in page.caption)


def test_only_a_first_look_at_unseen_rows_gives_a_verdict(open_page, messy_file):
    def pick(*members):
        named(page.button_group, "members").set_value(list(members)).run()

    def check():
        named(page.button, "check").click().run()
        return says(page)

    page = open_page(
        "team", messy_file, classifiers=["tree", "lda", "knn"], **{"team-vote": "hard"}
    )
    named(page.toggle, "table-set-aside").set_value(True).run()
    other_tab = open_page("team", token=page.session_state.token)
    pick("kNN", "LDA")
    assert "set rows aside before" not in says(page)
    assert "The check is fair" in check()
    named(page.selectbox, "team-aim").set_value("F1").run()
    assert "those rows were seen" in check()
    page = other_tab
    assert "those rows were seen" in check()

    page = open_page("team", messy_file, classifiers=["tree", "lda", "knn"])
    pick("Tree")
    named(page.toggle, "table-set-aside").set_value(True).run()
    assert "picked by eye" not in says(page)
    pick("Tree", "kNN")
    assert "those rows were seen" in check()


def test_two_tabs_do_not_mix_the_choices_of_two_tables(open_page, messy_file, store):
    first = open_page("data", messy_file, **{"table-left-out": ["=1+1"]})
    token, before = first.session_state.token, dict(first.session_state.choices)
    second = open_page("data", token=token)
    second.button(key="sample-wine").click().run()
    named(second.selectbox, "table-positive").set_value("class_1").run()
    named(first.selectbox, "table-folds").set_value("By time").run()
    assert workspaces.load(store, token) == before | {"table-folds": "time"}


def test_the_app_asks_which_column_is_the_truth(open_page, tmp_path):
    (path := tmp_path / "said.csv").write_text("animal,a,b\n" + "cat,dog,cat\ndog,dog,dog\n" * 6)
    page = open_page("diversity", path)
    assert not page.tabs
    named(page.selectbox, "table-label").set_value("animal").run()
    assert "b made no errors" in page.warning[0].value


def test_a_tables_own_aim_goes_with_it(open_page, messy_file):
    page = open_page("search", messy_file, **{"table-aim": "f1"})
    assert named(page.selectbox, "table-search-aim").value == "F1"
    page.session_state.choices["table-file"] = None
    page.run().button(key="sample-wine").click().run()
    assert named(page.selectbox, "search-aim").value == "Accuracy"


def test_one_pages_aim_does_not_move_anothers(open_page, messy_file):
    page = open_page("team", messy_file, classifiers=["tree", "lda"], **{"search-aim": "f1"})
    assert named(page.selectbox, "team-aim").value == "Log loss"


def test_settings_that_an_earlier_release_spoiled_show_and_are_reset(open_page, messy_file):
    spoiled = {f"search-expert-recommended-{name}": 1 for name in ("n_ants", "n_iterations")}
    page = open_page("search", messy_file, **spoiled, **{"search-members": 4})
    assert "Iterations: 1; Ants: 1" in says(page).replace("\N{WORD JOINER}", "")
    assert "number of members must be odd" in page.error[0].value
    page.button(key="search-settings-reset").click().run()
    assert set(page.session_state.choices) == {"table-file", "table-name", "search-members"}


def test_a_change_whose_callback_was_cut_short_is_still_stored(open_page, messy_file, monkeypatch):
    page, calls, take_changes = open_page("search", messy_file), [], widgets.take_changes

    def lost_at_first():
        calls.append(None)
        return None if len(calls) == 2 else take_changes()

    monkeypatch.setattr(widgets, "take_changes", lost_at_first)
    named(page.run().number_input, "search-members").set_value(5).run()
    assert (len(calls), page.session_state.choices["search-members"]) == (3, 5)


def test_play_at_the_last_step_starts_again(open_page):
    page = named(open_page("learn").button_group, "lesson").set_value("colony").run()
    page.session_state["lesson-frame"] = 24
    assert "Iteration 1 of 25" in page.run().button(key="play").click().run().info[0].value


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_lesson_has_a_link_and_a_thing_to_notice(open_page, lesson):
    page = named(open_page("learn").button_group, "lesson").set_value(lesson).run()
    assert not page.exception
    assert len(page.info) == 1
    assert lesson in page.query_params["lesson"]


@pytest.mark.parametrize("lesson", ["more-voters", "bagging", "boosting", "bias-variance"])
def test_a_lesson_on_trees_takes_the_visitors_table_or_asks_for_one(open_page, messy_file, lesson):
    def on_own_table(page):
        named(page.button_group, "lesson").set_value(lesson).run()
        return named(page.button_group, "lesson-[a-z]+-data").set_value("own").run()

    assert "No table is open" in on_own_table(open_page("learn")).error[0].value
    page = on_own_table(open_page("learn", messy_file))
    assert not page.exception
    assert "test rows" in page.info[0].value
    assert "The lesson uses" in says(page)


@pytest.mark.parametrize("name", ["diversity", "team", "search"])
def test_a_leak_is_named_wherever_scores_are_shown(open_page, messy_frame, tmp_path, name):
    messy_frame.assign(last=messy_frame["grade"] + "!").to_csv(tmp_path / "leak.csv", index=False)
    page = open_page(name, tmp_path / "leak.csv", classifiers=["tree", "lda"])
    assert "is the label under other names" in says(page)
    assert not any("other names" in warning.value for warning in page.warning)


def test_folds_by_group_need_their_column(open_page, messy_file):
    page = open_page("diversity", messy_file, **{"table-folds": "group"})
    assert "Pick the column" in page.error[0].value


def test_a_sample_of_the_rows_is_a_caption_and_no_warning(open_page, messy_file, monkeypatch):
    monkeypatch.setitem(LEARNERS, "lda", replace(LEARNERS["lda"], max_rows=50))
    page = open_page("team", messy_file, classifiers=["tree", "lda"], **{"classifiers-seed": 7})
    assert "LDA on 50" in says(page)
    assert not page.warning


def test_the_single_model_is_taken_without_spoiling_a_later_check(open_page, messy_file):
    choices = {"classifiers": ["lda", "tree", "knn"], "team-rule": "everyone", "team-vote": "hard"}
    page = open_page("team", messy_file, **choices)
    assert "Use LDA alone, and not this team." in says(page)
    named(page.button, "take-single").click().run()
    assert "Use LDA alone." in says(page)
    assert len(named(page.button_group, "members").value) == 1
    assert not [name for name in page.session_state.choices if name.startswith("seen-")]


def test_one_probability_for_each_model_is_not_trained_on_in_silence(open_page, tmp_path, fits):
    rows = [f"{row % 2},0.{3 + row % 5},0.{2 + row % 7}" for row in range(40)]
    (path := tmp_path / "blend.csv").write_text("\n".join(["y_true,forest,linear", *rows]))
    choices = {"classifiers": ["tree", "lda"], "table-label": "y_true"}
    page = open_page("diversity", path, **choices)
    assert fits == []
    assert "could be your own models' predictions, or features" in says(page)


def test_a_suggested_team_of_one_is_not_tested_against_itself(open_page, messy_file):
    choices = {"classifiers": ["tree", "lda"], "team-vote": "hard"}
    assert "Use LDA alone. No team was found that beats it." in says(
        open_page("team", messy_file, **choices)
    )
