"""Every figure on the Search page and in its report is of the team that is shown."""

import html
import json
import re
from types import SimpleNamespace

import msgspec
import numpy as np
import pandas as pd
import pytest

from ensdiv_core.present.charts.style import ORANGE
from ensdiv_core.present.search.curve_figures import member_count_curve
from ensdiv_core.runs.kinds import searches
from ensdiv_core.search.by_eye import Change
from pages.parts.common import charts, downloads, workspace
from tests.pages.screen import says

CHOICES = {
    "search-goal": "few",
    "search-max-features": 4,
    "search-members": 5,
    "search-expert-recommended-n_iterations": 2,
    "search-expert-recommended-n_growing": 5,
}


@pytest.fixture
def searched(open_page, store, tmp_path, monkeypatch):
    """A finished search. `show` draws it again with the given picks, and keeps what is drawn."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(120, 12)).round(3)).add_prefix("x")
    table = X.assign(y=np.where(X["x3"] + X["x5"] - X["x7"] + X["x9"] > 0, "a", "b"))
    table.to_csv(tmp_path / "table.csv", index=False)
    figures, files, picks = {}, {}, {}
    stored = workspace.get
    monkeypatch.setattr(workspace, "get", lambda name, *d: picks.get(name) or stored(name, *d))
    monkeypatch.setattr(downloads, "_draw", lambda make, key, **_: files.update({key: make}))

    def draw(key="", data=None, **_):
        figures[key.removesuffix("-drawn")] = json.loads(data.get("figure", "{}"))

    monkeypatch.setattr(charts, "_component", lambda: draw)
    page = open_page("search", tmp_path / "table.csv", **CHOICES)
    page.button(key="start").click().run()
    [run] = store.runs(kind="search")

    def show(tab=None, **picked):
        picks.update(
            {f"search-pick-{run.id}-{k}": msgspec.to_builtins(v) for k, v in picked.items()}
        )
        figures.clear()
        if tab:
            page.session_state["search-tabs-5"] = tab
        assert not page.run().exception
        assert len(page.tabs) <= 5
        return says(page)

    result = searches.load(store, run.id).result
    return SimpleNamespace(
        page=page, run=run, result=result, show=show, figures=figures, files=files
    )


def test_the_card_the_line_the_report_and_the_command_agree(searched, ensdiv, ensdiv_json):
    for tab in [tab.label for tab in searched.page.tabs]:
        said = searched.show(tab)
    found = ensdiv_json("runs", "show", searched.run.id)
    rival = f"{found['against_selector']['held_out']['selector']:.1%}"
    single = f"{found['against_best_single']['held_out']['best_single']:.1%}"
    report = html.unescape(searched.files["report"]().decode())
    for text in (said, report, ensdiv("runs", "show", searched.run.id)[1]):
        assert f"against {rival} for the best standard selector" in text
        assert f"With all 12 columns, the best single classifier gets {single}" in text
        assert searched.page.header[0].value.replace("\\", "") in text
        assert "On average a fold chooses" in text
    for key in ("curve", "column-curve"):
        line = searched.figures[key]["data"][0]
        assert (f"{line['y'][0]:.1%}", line["name"].endswith(rival)) == (rival, True)
    assert f"columns: {rival}" in report
    result, columns = searched.result, found["panel"]["columns"]
    assert sorted(column["name"] for column in columns) == sorted(found["features"])
    for column in columns:
        at = result.task.features.index(column["name"])
        folds = [any(at in m.subset for m in result.team_of_fit(fit)) for fit in range(1, 6)]
        assert column["folds"] == pytest.approx(np.mean(folds))

    searched.page.toggle(key=f"replay-{searched.run.id}").set_value(True)
    assert "Click a point" not in searched.show("Members")
    searched.page.select_slider[0].set_value(2)
    assert "Click a point" in searched.show("Members")


def test_a_team_from_the_curve_is_marked_and_its_report_says_what_the_screen_does(searched):
    said = searched.show("Take it away", size=3)
    report = html.unescape(searched.files["report"]().decode().rpartition("</head>")[2])
    curves = r"The curve (?:levels off|is level)[^.]*\.|\w+ has not levelled off[^.]*\."
    assert sorted(re.findall(curves, report)) == sorted(re.findall(curves, said)) != []
    for text in (said, report):
        assert "A team of 3 on" in text
        assert "You took this team from the curve" in text
    line = searched.figures["curve"]["data"][-1]
    assert (line["x"], line["marker"]["color"].index(ORANGE)) == ([1, 3, 5], 1)


def test_after_a_swap_or_a_drop_nothing_is_said_or_marked_of_the_member_that_left(searched):
    result = searched.result
    last, names = result.rounds[4].last_iteration, result.task.features
    assert re.search("Member [1-4] adds", searched.show())
    searched.page.slider(f"member-{searched.run.id}-5").set_value(5)
    assert re.search("Member 5 (adds|takes)", searched.show())
    other = next(at for at in range(len(last.points)) if last.subset(at) != result.team[4].subset)
    swap = Change(4, str(last.points[other]["learner"]), last.subset(other))
    in_swap = ", ".join(names[at] for at in swap.subset)

    for changes, sentence in [([swap], f"on {in_swap}."), ([Change(4)], "dropped member 5")]:
        said = searched.show(changes=changes)
        assert sentence in said
        assert not re.search(r"Member 5 (adds|takes)|held-out rows|a fold chooses", said)
        assert not {"curve", "column-curve"} & set(searched.figures)
        marks = {trace["name"]: trace for trace in searched.figures["archive"]["data"]}
        assert "Chosen" not in marks
        marked = [last.subset(int(id_)) for id_ in marks.get("Your pick", {}).get("ids", [])]
        assert marked == [change.subset for change in changes if change.subset]
        used = {at for member in result.team[:4] for at in member.subset} | set(changes[0].subset)
        for key, axis in [("panel-heatmap", "yaxis"), ("subsets", "xaxis")]:
            drawn = searched.figures[key]["layout"][axis]["ticktext"]
            assert set(drawn) == {names[at] for at in used}


def test_the_axis_of_a_perfect_score_ends_at_100_percent():
    curve = pd.DataFrame({"accuracy": [1.0, 1.0], "accuracy_sd": [0.0, 0.02]}, [1, 3])
    axis = member_count_curve(curve, 3, "accuracy").figure.layout.yaxis
    assert axis.autorangeoptions.clipmax == 1


def test_a_search_that_is_behind_the_team_page_sends_the_user_back(open_page, sample_path):
    weak_search = {"search-members": 1, "search-expert-recommended-max_subset_size": 2}
    team = open_page("team", sample_path["sonar"], **weak_search)
    [accuracy] = re.findall(r"The team's fair accuracy is (\d+\.\d%)", says(team))
    search = open_page("search", token=team.session_state["token"])
    said = says(search.button(key="start").click().run())
    assert "Use the Team page's model: the search found no better one." in said
    assert f"against {accuracy} for the Team page's model" in said
    assert search.button(key="back-to-team").proto.type == "primary"


def test_a_search_that_is_ahead_of_the_team_page_is_offered_to_it_once(
    open_page, sample_path, store
):
    weak_team = {"classifiers": ["tree", "naive-bayes"], "search-members": 3}
    team = open_page("team", sample_path["sonar"], **weak_team)
    search = open_page("search", token=team.session_state["token"])
    said = says(search.button(key="start").click().run())
    assert "The search may improve on the Team page's model." in said
    blue = [button.label for button in search.button if button.proto.type == "primary"]
    assert blue[0] == "Add it to your classifiers"

    [run] = store.runs(kind="search")
    search.session_state.choices |= {"table-search": run.id}
    search.session_state.choices["classifiers"].append("mcsbfs")
    assert "Follow the Team page" in says(search.run())
    labels = [button.label for button in search.button]
    assert "Back to Team" in labels
    assert "Add it to your classifiers" not in labels
