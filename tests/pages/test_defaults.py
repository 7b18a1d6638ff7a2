"""A page says what it chose for the user, and one click undoes it."""

import pytest

from tests.pages.screen import named, says
from tests.tables import leaky

CLASSIFIERS = ["tree", "knn"]


@pytest.fixture
def file_of(tmp_path):
    def write(frame):
        frame.to_csv(tmp_path / "t.csv", index=False)
        return tmp_path / "t.csv"

    return write


def test_patients_stay_in_one_fold_until_one_click_splits_them(open_page, file_of):
    page = open_page("data", file_of(leaky.visits(80, 3)), classifiers=CLASSIFIERS)
    token = page.session_state.token
    assert "Rows with the same “subject” share their label." in says(page)
    assert "none is shown to beat guessing." in says(open_page("team", token=token))
    page.button("undo-groups-subject").click().run()
    assert named(page.selectbox, "table-folds").value == "At random"
    team = open_page("team", token=token)
    assert "Use none" not in says(team)
    assert "makes scores look too good" in " ".join(warning.value for warning in team.warning)


def test_one_click_brings_a_recoding_back(open_page, file_of):
    frame = leaky.noise(60)
    frame.insert(0, "code", frame["y"].str[0])
    page = open_page("data", file_of(frame))
    assert "“code” is the label under other names" in says(page)
    page.button("undo-leak-code").click().run()
    assert "under other names" not in says(page)
    assert "5 features" in says(open_page("diversity", token=page.session_state.token))


def test_one_click_makes_na_a_class(open_page, file_of):
    page = open_page("data", file_of(leaky.noise(60, classes=["ill", "well", "NA"])))
    assert "their label is “NA”: 20" in says(page)
    assert "NA" not in named(page.selectbox, "table-positive").options
    page.button("undo-label-y").click().run()
    assert "NA" in named(page.selectbox, "table-positive").options


def test_a_new_label_gets_its_own_positive_class(open_page, file_of):
    frame = leaky.noise(60, classes=["Yes", "No"]).assign(z=["Yes", "No", "No"] * 20)
    page = open_page("data", file_of(frame))
    named(page.selectbox, "table-positive").set_value("No").run()
    named(page.selectbox, "table-label").set_value("y").run()
    assert named(page.selectbox, "table-positive").value == "Yes"


def test_a_guessed_label_is_called_a_guess_until_one_is_picked(open_page, file_of):
    page = open_page("data", file_of(leaky.noise(60).assign(z=["a", "b", "b"] * 20)))
    assert "is a guess" in says(page)
    assert "is a guess" not in says(named(page.selectbox, "table-label").set_value("y").run())


def test_taking_the_single_model_holds_only_for_that_table(open_page, messy_file):
    page = open_page("team", messy_file, classifiers=["tree", "lda"], **{"team-rule": "single"})
    token = page.session_state.token
    assert named(page.button_group, "suggestion").value == "single"
    open_page("data", token=token).button("sample-wine").click().run()
    assert named(open_page("team", token=token).button_group, "suggestion").value == "greedy"
