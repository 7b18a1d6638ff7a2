import pandas as pd
import pytest
from playwright.sync_api import expect

from ensdiv_core import load_model
from ensdiv_core.runs import workspaces
from ensdiv_core.runs.store import Store

pytestmark = pytest.mark.slow


def test_a_model_is_found_and_scored_after_a_restart(serve, visit, sample_path, tmp_path):
    tickets = pd.read_csv(sample_path["tickets"], dtype=str).sort_values("ordered")
    tickets[:600].to_csv(earlier := tmp_path / "earlier.csv", index=False)
    tickets[600:].to_csv(later := tmp_path / "later.csv", index=False)
    store = Store(home := tmp_path / "served")
    workspaces.update(store, "quick", {"classifiers": ["logistic", "tree"]})
    with serve(home=home) as (address, _):
        visitor = visit(f"{address}/?w=quick")
        visitor.upload(earlier)
        visitor.go("Team")
        visitor.chart("moves")
        visitor.wait_for_training()
        visitor.tab("Take it away")
        expected = load_model(visitor.download("model")).score(later).iloc[0]
        visitor.page.goto("about:blank")
    runs = [run.id for run in store.runs()]

    with serve(home=home) as (address, _):
        visitor = visit(address)
        expect(visitor.part("recent")).to_contain_text("earlier.csv (")
        visitor.part("recent").get_by_role("button", name="model of").click()
        visitor.part("hand-over").wait_for()
        visitor.upload(later, "new-rows")
        expect(visitor.part("holds")).to_contain_text("The model still holds: on 600 new rows")
        visitor.part("fold-new-scores").locator("summary").click()
        _, team, before, *_ = visitor.cells("new-scores")
        assert team[5].startswith(f"{expected['auc']:.1%}")
        assert before[5] == f"{expected['expected_auc']:.1%}"
        assert len(pd.read_csv(visitor.download("predictions-download"))) == 600
        assert [run.id for run in store.runs()] == runs
        visitor.page.goto("about:blank")
