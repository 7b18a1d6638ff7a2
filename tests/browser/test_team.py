"""From candidates to a team, in the browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from ensdiv_core import choose_team, load_model
from ensdiv_core.runs.kinds import searches
from tests.helpers import model_and_script
from tests.team.own_models import ANIMALS, files_for_each, simulated

pytestmark = pytest.mark.slow


def members(visitor):
    return set(visitor.part("members").locator("[aria-pressed=true]").all_inner_texts())


def test_from_the_most_diverse_pair_along_the_moves_to_a_model(visitor):
    visitor.press("sample-sonar")
    expect(visitor.chart("heatmap-q").locator(".ytick")).to_have_count(7)
    visitor.wait_for_training()
    q = pd.read_csv(visitor.download("heatmap-q-download"), index_col=0).iloc[:, :7]
    pair = q.stack().idxmin()
    warning = f"the most diverse, {pair[0]} and {pair[1]}, is a poor one"
    expect(visitor.part("verdict")).to_contain_text(warning)
    visitor.click_point("heatmap-q", *map(q.index.get_loc, pair))
    expect(visitor.part("pair-answer")).to_contain_text("This is a poor pair")
    visitor.press("pair-to-team")

    expect(visitor.part("verdict")).to_contain_text("alone, and not this team.")
    expect(visitor.part("verdict")).to_contain_text("would help most")
    moves = pd.read_csv(visitor.download("moves-download"), index_col=0)
    assert members(visitor) == set(pair)
    expect(visitor.part("move").locator("button:visible")).to_have_text(moves.index[0])
    visitor.click_point("moves", moves.iloc[0, 0], 0)
    expect(visitor.part("verdict")).to_contain_text(f"when lower: {moves.iloc[0, 0]:.3f} against")
    for _ in range(7):
        if visitor.part("move").count():
            visitor.press("move")
    expect(visitor.part("verdict")).to_contain_text("Use this team.")
    visitor.sees("No move helps")

    visitor.part("fold-misses").locator("summary").click()
    blocks = pd.read_csv(visitor.download("error-map-download"), index_col=0)
    visitor.click_point("error-map", 1, 0)
    rows = pd.read_csv(visitor.download("block-rows-download"))
    assert blocks.index[0] == f"Block 1: {len(rows)} rows, missed by all"
    assert (rows["SVM predicts"] != rows["Class (true)"]).all()

    team = members(visitor)
    visitor.press("take-team")
    assert len(load_model(visitor.download("model")).estimator.estimators_) == len(team)
    assert all(f"--member {name}" in visitor.part("team-tabs").inner_text() for name in team)


def test_a_search_stands_beside_the_classifiers_on_the_leaderboard(visitor, served_store):
    visitor.go("Search")
    visitor.press("sample-wine")
    visitor.enter("search-members", "3")
    visitor.press("start")
    expect(visitor.part("baseline")).to_contain_text("the Team page's model")
    visitor.part("baseline").get_by_role("button", name="Add it to your classifiers").click()
    expect(visitor.chart("moves")).to_contain_text("MCSBFS")
    visitor.wait_for_training()
    visitor.press("team-settings")
    visitor.select("team-aim", "Accuracy")
    visitor.escape()
    visitor.tab("All teams")
    expect(visitor.part("leaderboard")).to_contain_text("Accuracy")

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
    visitor.sees(".csv + ")
    visitor.go("Team")
    visitor.press("team-settings")
    visitor.page.get_by_role("radio", name="Stacked").click()
    visitor.settle()
    visitor.escape()
    visitor.sees("The weights are ")
    visitor.tab("Take it away")
    visitor.upload(files_for_each(tmp_path, "test", test_truth, test_models), "test-predictions")

    blend = pd.read_csv(visitor.download("blend-download"), dtype={"id": str}).sort_values("id")
    expected = choose_team(truth, models, vote="stacked").combine(test_models)
    assert blend["id"].tolist() == [f"{number:05}" for number in range(9)]
    shares = blend[[f"probability_{name}" for name in ANIMALS]].to_numpy()
    assert shares == pytest.approx(expected.to_numpy(), abs=1e-4)


def test_from_an_upload_through_the_button_to_a_model(
    visitor, served_store, messy_file, predict_elsewhere
):
    visitor.upload(messy_file)
    visitor.go("Team")
    expect(visitor.chart("moves")).to_contain_text("Forest")
    visitor.wait_for_training()
    visitor.part("members").locator("[aria-pressed=false]").first.click()
    visitor.sees("picked by eye")
    before = visitor.stored(served_store)
    visitor.double_click(visitor.part("best-team").locator("button:visible"))
    expect(visitor.chart("moves")).to_contain_text("Tuned linear")
    visitor.wait_for_training()
    visitor.sees("judged by log loss")
    visitor.page.get_by_text("What diversity is worth").click()
    expect(visitor.chart("account")).to_contain_text("less diversity")

    visitor.tab("Take it away")
    visitor.sees("--classifiers strong")
    visitor.upload(messy_file, "new-rows")
    in_app = pd.read_csv(visitor.download("predictions-download"), keep_default_na=False)
    model, lines = model_and_script(visitor.download("hand-over"))
    assert predict_elsewhere(model, lines, messy_file) == in_app["prediction"].tolist()

    visitor.press("own-classifiers")
    visitor.sees("picked by eye")
    assert visitor.stored(served_store) == before | {"table-strong": False}
