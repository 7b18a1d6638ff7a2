"""From a table and two costs to a ranked file of new rows, in the browser."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.special import expit

from tests.helpers import model_and_script

pytestmark = pytest.mark.slow


@pytest.fixture
def files(tmp_path):
    rng, n_rows = np.random.default_rng(0), 700
    debt, noise = rng.normal(size=(2, n_rows)).round(2)
    plan = rng.choice(["monthly", "yearly"], n_rows)
    is_leaving = rng.random(n_rows) < expit(1.5 * debt + 2 * (plan == "monthly") - 2.7)
    ids = [f"{number:06}" for number in range(n_rows)]
    frame = pd.DataFrame({"id": ids, "debt": debt, "noise": noise, "plan": plan})
    (folder := tmp_path / "given").mkdir()
    frame[600:].to_csv(folder / "new.csv", index=False)
    frame.assign(churn=np.where(is_leaving, "yes", "no"))[:600].to_csv(
        folder / "known.csv", index=False
    )
    return folder / "known.csv", folder / "new.csv"


def give_costs(visitor):
    visitor.tab("Decide")
    visitor.page.get_by_role("radio", name="Least cost").click()
    visitor.page.get_by_role("spinbutton", name="Cost of a miss").fill("5")
    visitor.page.keyboard.press("Enter")
    expect(visitor.part("decision")).to_contain_text("16.7% or more")
    visitor.settle()


def click_first_row(visitor, key):
    visitor.cells(key)
    table = visitor.part(key).locator(".dvn-scroller")
    table.scroll_into_view_if_needed()
    table.hover(
        position={"x": 120, "y": 52}
    )  # The table takes a click only after it has seen this.
    visitor.settle()
    table.click(position={"x": 120, "y": 52})
    visitor.chart("contributions")


def test_from_two_costs_to_a_ranked_file_with_reasons(visitor, files, predict_elsewhere):
    known, new = files
    visitor.upload(known)
    visitor.go("Team")
    visitor.chart("moves")
    visitor.wait_for_training()
    give_costs(visitor)
    _, (_, _, false_alarms), (_, misses, _) = visitor.cells("decision-counts")
    cost = 5 * int(misses) + int(false_alarms)
    expect(visitor.part("decision")).to_contain_text(f"held out, that costs {cost},")

    visitor.part("cut-off").get_by_role("slider").press("ArrowRight")
    expect(visitor.part("decision")).to_contain_text("18% or more")
    visitor.page.reload()
    visitor.chart("moves")
    visitor.tab("Decide")
    expect(visitor.part("decision")).to_contain_text("by hand")
    visitor.press("cut-off-back")
    expect(visitor.part("decision")).to_contain_text("16.7% or more")

    visitor.page.get_by_text("Can the probabilities be trusted?").click()
    expect(visitor.part("trust")).to_contain_text("calibrated")
    visitor.tab("Reasons")
    expect(visitor.part("reliance")).to_contain_text("most on “debt”, “plan”.")
    visitor.page.get_by_text("Why this row").click()
    click_first_row(visitor, "table-rows")
    expect(visitor.part("row-reasons")).to_contain_text("Row 1: The model decides on")

    visitor.tab("Take it away")
    visitor.sees("--miss-cost 5 --false-alarm-cost 1")
    assert f"that costs {cost}," in visitor.download("report").read_text(encoding="utf-8")
    visitor.upload(new, "new-rows")
    visitor.part("table-predictions-order").scroll_into_view_if_needed()
    visitor.settle()  # A list of options closes when the page scrolls.
    visitor.select("table-predictions-order", "Most likely “yes” first")
    visitor.page.get_by_text("Add reasons").click()
    visitor.settle()
    ranked = pd.read_csv(visitor.download("predictions-download"), dtype={"id": str})
    assert sorted(ranked["id"]) == [f"{number:06}" for number in range(600, 700)]
    assert ranked["probability_yes"].is_monotonic_decreasing
    assert ((ranked["prediction"] == "yes") == (ranked["probability_yes"] >= 1 / 6)).all()
    assert ranked["reason_1"][:10].str.match("debt = |plan = monthly").all()
    click_first_row(visitor, "predicted-rows")
    expect(visitor.part("row-reasons")).to_contain_text(f"Row {int(ranked['id'][0]) - 599}:")

    model, lines = model_and_script(visitor.download("hand-over"))
    assert predict_elsewhere(model, lines, new) == ranked.sort_values("id")["prediction"].tolist()


def test_a_search_has_the_same_last_steps_and_the_same_costs(visitor, files):
    visitor.upload(files[0])
    visitor.go("Search")
    visitor.enter("search-members", "3")
    visitor.select("search-aim", "Balanced accuracy")
    visitor.press("start")
    expect(visitor.part("baseline")).to_contain_text("the best single classifier")
    give_costs(visitor)
    visitor.tab("Reasons")
    expect(visitor.chart("member-importance")).to_contain_text("Member 3")
    visitor.tab("Errors")
    visitor.sees("Every member misses")
    visitor.tab("Take it away")
    visitor.sees("--miss-cost 5")
    visitor.upload(files[0], "new-rows")
    predicted = pd.read_csv(visitor.download("predictions-download"))
    share = (predicted["churn"] == "yes").mean()
    assert predicted["probability_yes"].mean() == pytest.approx(share, abs=0.04)
    visitor.go("Team")
    visitor.chart("moves")
    visitor.tab("Decide")
    expect(visitor.part("decision")).to_contain_text("for flagging everyone")
