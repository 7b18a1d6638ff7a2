import html
import io
import re
import shlex

import pandas as pd
import pytest
from scipy.stats import entropy

from ensdiv_core.team_model.file import SavedModel

FEW = "--classifiers", "tree,logistic,knn"
QUICK = "--members", "3", "--set", "n_iterations=2"


def test_inspect(ensdiv_json, messy_file, messy_frame):
    found = ensdiv_json("inspect", messy_file, "--kind", "=1+1=text")
    assert found["rows"] == 120
    assert [column["kind"] for column in found["columns"]][::2] == ["number", "category", "text"]
    assert found["classes"] == messy_frame["grade"].value_counts().to_dict()


def test_diversity_gives_null_where_a_value_is_undefined(ensdiv_json, tmp_path):
    (path := tmp_path / "said.csv").write_text(
        "x,y,truth\n" + "cat,dog,cat\ndog,dog,dog\ncat,cat,cat\n" * 3
    )
    found = ensdiv_json("diversity", path)
    assert (found["overall"]["q"], found["overall"]["df"]) == (None, 0)
    assert found["matrices"]["disagreement"]["x"]["y"] == pytest.approx(1 / 3)


def test_team_saves_a_model_that_predict_uses(ensdiv, ensdiv_json, messy_file, tmp_path):
    model, report = tmp_path / "team.skops", tmp_path / "report.html"
    found = ensdiv_json(
        "team", messy_file, *FEW, "--member", "tree", "--save", model, "--report", report
    )
    assert (found["members"], found["basis"]) == (["Tree"], "seen")
    assert found["while_choosing"]["team"] > found["while_choosing"]["best_single"]
    assert found["held_out"] == {"team": None, "best_single": None}
    assert (found["verdict"], found["advice"]) == ("worse", "single")
    counts = pd.read_csv(messy_file, na_filter=False)["grade"].value_counts()
    assert found["chance"] == pytest.approx(entropy(counts))
    _, output, _ = ensdiv("predict", model, messy_file)
    said = pd.read_csv(io.StringIO(output), keep_default_na=False)
    assert said["prediction"].equals(said["grade"])
    page = report.read_text().rpartition("</head>")[2]
    assert "picked by eye" in page
    assert page.index(", and not Tree.") < page.index("would help most")
    assert page.index("<h2>Leaderboard") < page.index("That of your pick") < page.index("<h2>Each")


@pytest.mark.parametrize("preset", ["recommended", "published"])
def test_a_searchs_report_holds_the_command_that_repeats_it(
    ensdiv_json, messy_file, tmp_path, monkeypatch, preset
):
    monkeypatch.chdir(messy_file.parent)
    model, report = tmp_path / "team.skops", tmp_path / "report.html"
    flags = *QUICK, "--preset", preset, "--folds", 2, "--seed", 4, "--leave-out", "=1+1"
    found = ensdiv_json("search", messy_file, *flags, "--save", model, "--report", report)
    assert [row["members"] for row in found["by_member_count"]] == [1, 3]
    schema = SavedModel.from_bytes(model.read_bytes()).card.schema
    assert {*schema.numbers, *schema.categories} == {name for s in found["subsets"] for name in s}
    page = report.read_text().rpartition("</head>")[2]
    assert "<b>x</b>" not in page
    [command] = re.findall("<pre>(.*)</pre>", page)
    again = ensdiv_json(*shlex.split(html.unescape(command))[1:])
    assert again == found | {"run": again["run"]}
    assert ensdiv_json("runs", "show", found["run"]) == found


def test_runs_can_be_listed_renamed_and_deleted(ensdiv, ensdiv_json, messy_file, home):
    run = ensdiv_json("compare", messy_file, "--methods", "ig,svm", "--folds", 2)["run"]
    ensdiv("runs", "rename", run, "mine")
    [listed] = ensdiv_json("runs", "list")
    assert (listed["run"], listed["name"], listed["state"]) == (run, "mine", "done")
    ensdiv("runs", "delete", run)
    assert ensdiv_json("runs", "list") == list((home / "files").iterdir()) == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("inspect absent.csv", "Cannot open absent.csv"),
        ("diversity {} --label grde", "Did you mean “grade”"),
        ("diversity {} --classifiers svm,magic", "no classifier “magic”"),
        ("diversity {} --set svm.C=0", "C must be from"),
        ("team {} --vote hard --aim log_loss", "hard vote gives no probabilities"),
        ("team {0} --apply {0}", "--apply blends your own models"),
        ("team {} --classifiers tree,mcsbfs --set mcsbfs.ants=1", "no parameter “ants”"),
        ("search {} --members 4", "must be odd"),
        ("search {} --set ants=4", "no parameter “ants”"),
        ("compare {} --methods magic", "Pick one method"),
        ("predict {0} {0}", "not a model"),
        ("runs show 123", "no run “123”"),
        ("app --address 127.0.0.1", "Add --shared"),
    ],
)
def test_a_mistake_ends_with_one_message_and_status_2(ensdiv, messy_file, words, cause):
    status, output, messages = ensdiv(*words.format(messy_file).split())
    assert (status, output) == (2, "")
    assert cause in messages
    assert len(messages.splitlines()) == 1


def test_a_finished_search_joins_the_team_and_is_not_run_again(
    ensdiv, ensdiv_json, messy_file, tmp_path, store
):
    search = ensdiv_json("search", messy_file, *QUICK)
    assert search["against_best_single"]["held_out"]["search"] == pytest.approx(
        search["held_out"]["accuracy"]
    )
    flags = "--classifiers", "tree,mcsbfs,lda", "--vote", "stacked", "--rule", "everyone"
    flags += "--aim", "accuracy"
    found = ensdiv_json("team", messy_file, *flags, "--save", tmp_path / "model.skops")
    scores = {line["name"]: line["score"] for line in found["leaderboard"]}
    assert scores["MCSBFS"] == pytest.approx(search["held_out"]["accuracy"])
    assert list(found["weights"]) == ["Tree", "LDA", "MCSBFS"]
    settings = "--set", "mcsbfs.n_members=3", "--set", "mcsbfs.n_iterations=2"
    assert ensdiv_json("team", messy_file, *flags, *settings) == found
    assert [run["run"] for run in ensdiv_json("runs", "list")] == [search["run"]]
    assert [run["kind"] for run in ensdiv_json("runs", "list", "--all")] == ["training", "search"]
    assert ensdiv("predict", tmp_path / "model.skops", messy_file)[0] == 0


def test_a_store_in_trouble_does_not_stop_a_team(ensdiv, messy_file, home):
    home.mkdir()
    (home / "store.sqlite").write_bytes(b"no database" * 100)
    status, output, messages = ensdiv("team", messy_file, *FEW)
    assert (status, output[:4]) == (0, "Use ")
    assert "is damaged" in messages
