"""From candidates to a team, in the browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from ensdiv_core import choose_team
from ensdiv_core.runs.kinds import searches
from tests.team.own_models import ANIMALS, files_for_each, simulated

pytestmark = pytest.mark.slow


def test_a_search_stands_beside_the_classifiers_on_the_leaderboard(visitor, served_store):
    visitor.go("Search")
    visitor.press("sample-wine")
    visitor.enter("search-members", "3")
    visitor.press("start")
    expect(visitor.part("baseline")).to_contain_text("the best single classifier")
    visitor.part("baseline").get_by_role("button", name="Set it beside your team").click()
    expect(visitor.chart("classifier-map")).to_contain_text("MCSBFS")

    [run] = served_store.runs(kind="search")
    held_out = searches.load(served_store, run.id).result.held_out.accuracy
    header, *lines = visitor.cells("leaderboard")
    by_model = {line[0]: dict(zip(header, line, strict=True)) for line in lines}
    assert {"MCSBFS", "SVM", "XGBoost", "Your team"} <= set(by_model)
    assert by_model["MCSBFS"]["Accuracy"] == f"{held_out:.1%}"
    assert " to " in by_model["MCSBFS"]["Against your team"]

    visitor.go("Diversity")
    expect(visitor.chart("heatmap-q")).to_contain_text("MCSBFS")
    assert [run.id for run in served_store.runs(kind="search")] == [run.id]
    assert len(served_store.runs(kind="training")) == 1


def test_own_predictions_are_blended_for_a_test_set(visitor, tmp_path):
    (truth, models), (test_truth, test_models) = simulated(900), simulated(9, seed=1)
    visitor.page.get_by_text("Already have models?").click()
    visitor.upload(files_for_each(tmp_path, "oof", truth, models), "upload-predictions")
    visitor.press("open-predictions")
    visitor.sees("3 files of predictions")
    visitor.go("Team")
    visitor.page.get_by_role("radio", name="Stacked").click()
    visitor.settle()
    visitor.sees("Weights: ")
    visitor.tab("Take it away")
    visitor.upload(files_for_each(tmp_path, "test", test_truth, test_models), "test-predictions")

    blend = pd.read_csv(visitor.download("blend-download"), dtype={"id": str}).sort_values("id")
    expected = choose_team(truth, models, vote="stacked").combine(test_models)
    assert blend["id"].tolist() == [f"{number:05}" for number in range(9)]
    shares = blend[[f"probability_{name}" for name in ANIMALS]].to_numpy()
    assert shares == pytest.approx(expected.to_numpy(), abs=1e-4)
