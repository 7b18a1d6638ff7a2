"""From a budget of columns to a panel, and to predictions from only those, in the browser."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from ensdiv_core import load_model
from tests.browser.test_look import faults

pytestmark = pytest.mark.slow


# Keeps each state of the two live charts that is drawn while the search can still be stopped.
WATCH = """() => {
    window.drawn = {archive: new Set(), curve: new Set()};
    setInterval(() => {
        for (const [key, states] of Object.entries(window.drawn)) {
            const points = document.querySelector(`.st-key-${key} .ensdiv-chart`)?.data?.at(-1);
            if (points && document.querySelector(".st-key-stop")) states.add(`${points.y}`);
        }
    }, 50);
}"""


def test_from_a_wide_table_to_a_panel_that_holds_the_planted_genes(visitor, tmp_path):
    rng = np.random.default_rng(0)
    is_ill = rng.permutation(120) % 2
    genes = pd.DataFrame(rng.normal(size=(120, 1500))).add_prefix("g")
    planted = ["g40", "g700", "g1300"]
    genes[planted] += 1.6 * is_ill[:, None]
    genes["g41"] = genes["g40"] + rng.normal(0, 0.2, 120)
    table = genes.round(3).assign(state=np.where(is_ill, "ill", "well"))
    table.to_csv(tmp_path / "genes.csv", index=False)

    visitor.upload(tmp_path / "genes.csv")
    visitor.go("Search")
    visitor.page.get_by_role("radio", name="Few columns").click()
    visitor.settle()
    visitor.enter("search-max-features", "5")
    visitor.enter("search-members", "199")
    visitor.page.evaluate(WATCH)
    visitor.press("start")
    visitor.page.wait_for_function("Object.values(drawn).every((states) => states.size > 2)")
    visitor.sees(re.compile(r"Member ([3-9]\d|1\d\d) of 199"))
    visitor.press("stop")

    expect(visitor.part("baseline")).to_contain_text("the best standard selector")
    panel = pd.read_csv(visitor.download("panel-download"), index_col="Column")
    assert len(panel) <= 5
    assert {"g700", "g1300"} <= set(panel.index)
    twins = {"g40", "g41"}
    assert twins & set(panel.index)
    for name in twins - set(panel.index):
        assert panel["Stand-ins"].str.startswith(f"{name} (0.9").sum() == 1
    assert panel.loc["g700"].tolist()[::2] == [100, "none"]
    expect(visitor.chart("panel-heatmap")).to_contain_text("g1300")
    assert visitor.part("panel").bounding_box()["y"] < visitor.part("archive").bounding_box()["y"]
    expect(visitor.page.get_by_role("tab")).to_have_count(5)
    for key in ("curve", "column-curve"):
        assert visitor.chart(key).evaluate("box => box._fullLayout.yaxis.range[1]") <= 1
    assert not faults(visitor, "the panel")


def test_a_budget_a_point_of_the_curve_and_a_point_of_the_archive(visitor, sample_path, tmp_path):
    visitor.go("Search")
    visitor.press("sample-sonar")
    visitor.page.get_by_role("radio", name="Few columns").click()
    visitor.settle()
    visitor.enter("search-max-features", "5")
    visitor.press("start")
    visitor.sees(re.compile(r"Member \d+ (starts with|adds|takes)"))
    expect(visitor.part("baseline")).to_contain_text("the best standard selector")
    visitor.sees("A team of 21 on 5 columns")
    expect(visitor.chart("column-curve")).to_contain_text("Best selector, 5 columns")

    curve = pd.read_csv(visitor.download("column-curve-download"), index_col="columns")
    visitor.click_point("column-curve", 3, curve["score"][3])
    visitor.sees(f"A team of {curve['members'][3]} on 3 columns gets {curve['score'][3]:.1%}")
    expect(visitor.chart("column-curve")).to_contain_text("Best selector, 3 columns")

    points = pd.read_csv(visitor.download("archive-download"))
    chosen = points[points["point"] == "Chosen"].iloc[0]
    points = points[points["features"] != chosen["features"]]
    other = points.nlargest(1, "team_score").iloc[0]
    visitor.click_point("archive", other["steadiness"], other["team_score"])
    expect(visitor.part("point")).to_contain_text(other["features"])
    visitor.double_click(visitor.part("point").get_by_role("button", name="Put it in"))
    visitor.page.reload()
    expect(visitor.part("picked")).to_contain_text("no held-out score")
    expect(visitor.page.get_by_text("held-out rows (5 folds)")).to_have_count(0)
    expect(visitor.chart("archive")).to_contain_text("Your pick")
    assert visitor.cells("members-by-eye")[-1][2] == other["features"]

    visitor.page.get_by_role("button", name="Drop member").click()
    visitor.sees(f"This team of {curve['members'][3] - 1} is picked by eye")
    visitor.settle()
    visitor.page.get_by_role("button", name="Undo").click()
    visitor.sees(f"This team of {curve['members'][3]} is picked by eye")

    visitor.page.get_by_role("button", name="Drop member").click()
    visitor.sees(f"This team of {curve['members'][3] - 1} is picked by eye")
    visitor.settle()
    visitor.page.get_by_role("button", name="Search again for member").click()
    visitor.sees("Your changes leave the members as the search chose them")
    for size in (curve["members"][3] - 1, curve["members"][3]):
        visitor.settle()
        visitor.double_click(visitor.page.get_by_role("button", name="Undo"))
        visitor.sees(f"This team of {size} is picked by eye")

    visitor.tab("Take it away")
    features = load_model(visitor.download("model")).features
    assert set(other["features"].split(", ")) <= set(features)
    assert len(features) <= 4
    pd.read_csv(sample_path["sonar"])[features].to_csv(tmp_path / "few.csv", index=False)
    visitor.upload(tmp_path / "few.csv", "new-rows")
    assert len(pd.read_csv(visitor.download("predictions-download"))) == 208

    visitor.page.get_by_role("button", name="Back to the search's team").click()
    visitor.sees("A team of 21 on 5 columns")
