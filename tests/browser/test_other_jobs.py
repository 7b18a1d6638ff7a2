import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from ensdiv_core.tables.samples import PRODUCTS
from tests.helpers import model_and_script

pytestmark = pytest.mark.slow


def test_a_team_is_clicked_together_and_taken_away(
    visitor, messy_file, predict_elsewhere, tmp_path
):
    visitor.upload(messy_file)
    visitor.sees("Class balance")
    visitor.go("Team")
    visitor.chart("moves")
    visitor.wait_for_training()
    visitor.tab("All teams")
    teams = pd.read_csv(visitor.download("all-teams-download"))
    adopted = teams[teams["on_front"]].nsmallest(1, "members").iloc[0]
    visitor.click_point("all-teams", int(adopted["members"]), adopted["score"])
    visitor.sees("picked by eye")
    members = visitor.part("members").locator("[aria-pressed=true]")
    expect(members).to_have_text([adopted["team"]])
    moves = pd.read_csv(visitor.download("moves-download"), index_col=0)
    visitor.click_point("moves", moves.iloc[1, 0], 1)
    added = moves.index[1].removeprefix("Add ")
    expect(members).to_have_count(2)

    visitor.tab("Take it away")
    visitor.upload(messy_file, "new-rows")
    said = pd.read_csv(visitor.download("predictions-download"), keep_default_na=False)
    model, lines = model_and_script(visitor.download("hand-over"))
    assert predict_elsewhere(model, lines, messy_file) == said["prediction"].tolist()

    report = visitor.download("report").rename(tmp_path / "report.html")
    visitor.page.context.set_offline(True)
    visitor.page.goto(report.as_uri())
    expect(visitor.page.locator(".js-plotly-plot")).to_have_count(10)
    visitor.sees(f"--member {added}")


def test_from_two_uploaded_tables_to_matches(visitor, served_store):
    visitor.go("Match records")
    for side, path in PRODUCTS.items():
        visitor.upload(path, f"upload-{side}")
        visitor.sees(f"{path.name}: ")
    visitor.page.get_by_role("radio", name="Every match").click()
    visitor.settle()
    visitor.press("match-settings")
    visitor.enter("match-input-members", "1")
    visitor.escape()
    visitor.press("start")
    visitor.slow_down(4)  # The threshold is then drawn a refresh or more after it was sent.
    visitor.sees("matches are found")
    visitor.slow_down(1)
    found = pd.read_csv(visitor.download("matches-download"))
    known = pd.read_csv(PRODUCTS["known"])
    assert len(found.merge(known)) > 0.8 * max(len(found), len(known))
    expect(visitor.part("match-threshold")).to_contain_text("0.50")
    visitor.tab("Doubtful pairs")
    expect(visitor.page.locator(".ensdiv-pair mark").first).to_be_visible()
    visitor.tab("The pairs as a table")
    assert "match-threshold" not in visitor.stored(served_store)
    visitor.press("open-pairs")
    visitor.sees("related rows kept together")


def test_visitors_to_a_shared_server_queue_and_see_only_their_own(serve, visit):
    with serve("--shared", "--workers=1") as (address, _):
        first, second = visit(f"{address}/search"), visit(f"{address}/search")
        for visitor, sample in [(first, "sonar"), (second, "wine")]:
            visitor.press(f"sample-{sample}")
            visitor.enter("search-members", "199")
            visitor.press("start")
        second.sees("Waiting: number 1 of 1")
        second.go("Runs")
        expect(second.part("runs-open")).to_contain_text("wine.csv")
        expect(second.part("runs-open").get_by_role("radio")).to_have_count(1)

        guest = visit(first.page.url)
        guest.sees(re.compile(r"Member \d+ of 199"))
        guest.press("stop")
        second.sees(re.compile(r"Member \d+ of 199"))
        stranger = visit(f"{address}/runs?w=guess")
        stranger.sees("are kept here")
        assert "guess" not in stranger.page.url


def test_back_returns_to_the_last_page_with_one_press(visitor):
    visitor.press("sample-wine")
    visitor.chart("heatmap-q")
    visitor.go("Runs")
    visitor.page.wait_for_url("**/runs?w=*")
    token = visitor.page.url.partition("?")[2]
    visitor.page.go_back()
    visitor.chart("heatmap-q")
    visitor.page.wait_for_url(f"**/diversity?{token}")
    visitor.page.go_forward()
    visitor.page.wait_for_url(f"**/runs?{token}")
