"""What the Team page's card offers, and what it says when the user changes their mind."""

from itertools import count
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from ensdiv_core import time_limit
from ensdiv_core.workflows.candidates import CandidateSpec
from pages.parts.diversity import classifiers
from pages.parts.team import strong_set
from tests.pages.screen import named, says

FEW = {"classifiers": ["tree", "lda", "knn"]}


def blue_buttons(page):
    return [button.label for button in page.button if button.proto.type == "primary"]


def tab(page, title):
    page.session_state["team-tabs-wanted"] = title
    return page.run()


@pytest.fixture
def two_classes(tmp_path, messy_frame):
    path = tmp_path / "two.csv"
    grade = np.where(messy_frame["grade"] == "Severe", "yes", "no")
    messy_frame.assign(grade=grade).to_csv(path, index=False)
    return path


def test_the_card_comes_first_and_there_are_five_tabs(open_page, messy_file):
    page = open_page("team", messy_file, **FEW)
    kinds = [element.type for element in page.main]
    assert kinds.index("header") < kinds.index("button_group") < kinds.index("tab")
    assert len(page.tabs) == 5


@pytest.mark.parametrize(
    ("own", "strong", "is_strong_better"),
    [(["tree", "knn"], ["lda", "logistic"], True), (["lda", "logistic"], ["tree", "knn"], False)],
)
def test_the_blue_button_leads_to_the_better_set_and_stays_there(
    open_page, messy_file, monkeypatch, own, strong, is_strong_better
):
    for module in (classifiers, strong_set):
        monkeypatch.setattr(module, "BEST_TEAM", CandidateSpec(strong))
    page = open_page("team", messy_file, classifiers=own)
    assert blue_buttons(page) == ["Find the best team"]
    named(page.button, "best-team").click().run()
    if not is_strong_better:
        assert "Your own classifiers do better here" in says(page)
        assert page.header[0].value.startswith("Go back")
        assert blue_buttons(page) == ["Back to my classifiers"]
        named(page.button, "own-classifiers").click().run()
        assert "Find the best team" not in [button.label for button in page.button]
    assert blue_buttons(page)[0].startswith("Take")
    assert page.session_state.choices["table-strong"] == is_strong_better


def test_one_click_finds_more_of_a_rare_class(open_page, tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    is_rare = rng.random(1500) < 0.06
    X = pd.DataFrame(rng.normal(size=(1500, 3)) + 0.35 * is_rare[:, None]).add_prefix("x")
    X.round(3).assign(y=np.where(is_rare, "yes", "no")).to_csv(tmp_path / "rare.csv", index=False)
    monkeypatch.setattr(strong_set, "offer", lambda chosen, pool: None)

    def recall(page):
        return float(page.dataframe[0].value["Recall"].iloc[-1].split()[0])

    page = open_page("team", tmp_path / "rare.csv", classifiers=["lda", "naive-bayes"])
    assert recall(page) < 0.05
    named(page.button, "rare-class").click().run()
    assert recall(page) > 0.5
    assert "Find more of the rare class" not in [button.label for button in page.button]

    token = page.session_state.token
    assert named(open_page("search", token=token).selectbox, ".*-aim").value == "Balanced accuracy"
    monkeypatch.setattr(classifiers, "BEST_TEAM", CandidateSpec(["lda", "logistic"]))
    page.session_state.choices["table-strong"] = True
    assert recall(page.run()) > 0.5


def test_the_card_offers_the_check_once_rows_are_set_aside(open_page, messy_file):
    page = open_page("team", messy_file, **FEW, **{"table-set-aside": True})
    named(page.button_group, "members").set_value(["LDA", "kNN"]).run()
    assert named(page.button, "check")
    assert blue_buttons(page) == ["Remove kNN"]
    named(page.button, "move").click().run()
    assert blue_buttons(page) == ["Check it on the rows set aside"]
    assert page.header[0].value.startswith("Use ")


def test_noise_gets_the_news_first_and_its_model_behind_it(open_page, messy_frame, tmp_path):
    grades = np.random.default_rng(0).permutation(messy_frame["grade"].to_numpy())
    messy_frame.assign(grade=grades).to_csv(path := tmp_path / "noise.csv", index=False)
    page = open_page("team", path, **FEW)
    assert says(page).startswith("Use none of these models")
    assert says(open_page("diversity", token=page.session_state.token)).startswith("Use none")
    assert not blue_buttons(page)
    take = named(page.button, "take-team")
    assert (take.label, take.proto.type) == ("Take the model anyway", "secondary")
    assert "ensdiv team" in take.click().run().code[-1].value


def test_a_goal_sets_the_aim_and_gives_it_back(open_page, two_classes):
    page = tab(open_page("team", two_classes, **FEW, **{"team-aim": "f1"}), "Decide")
    named(page.button_group, "table-goal-.*-kind").set_value("recall").run()
    assert "sets the aim, which is AUC" in says(page)
    assert "fair AUC" in says(page)
    assert "--aim auc" in tab(page, "Take it away").code[-1].value
    named(tab(page, "Decide").button_group, "table-goal-.*-kind").set_value("aim").run()
    assert "fair F1" in says(page)


def test_a_cut_off_by_hand_is_not_dropped_in_silence(open_page, two_classes):
    page = tab(open_page("team", two_classes, **FEW), "Decide")
    named(page.slider, "cut-off").set_value(37).run()
    named(page.button_group, "team-vote").set_value("soft").run()
    for title in ("Take it away", "Decide"):
        assert "cut\\-off of 37\\%" in tab(page, title).warning[-1].value
    next(button for button in page.button if button.label == "Use it here").click().run()
    assert "probability is 37% or more" in says(page)
    assert not [notice for notice in page.warning if "37" in notice.value]


def test_the_best_team_keeps_its_time_limit_and_says_what_it_left_out(
    open_page, messy_file, monkeypatch
):
    for module in (classifiers, strong_set):
        monkeypatch.setattr(module, "BEST_TEAM", CandidateSpec(["lda", "logistic", "naive-bayes"]))
    seconds = count(step=2)
    monkeypatch.setattr(time_limit, "time", SimpleNamespace(monotonic=lambda: next(seconds)))
    page = open_page("team", messy_file, classifiers=["tree", "knn"])
    named(page.selectbox, "team-time-limit").set_value("10 seconds").run()
    assert not page.warning
    named(page.button, "best-team").click().run()
    assert "The time limit of 10 s cut the training short" in page.warning[0].value
    assert "--time-limit 10" in tab(page, "Take it away").code[-1].value
    assert not tab(page, "Reasons").exception and not page.error
    named(page.selectbox, "team-time-limit").set_value("No limit").run()
    assert not page.warning
