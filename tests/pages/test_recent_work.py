"""Coming back to a table or a model, in a new session."""

import shutil
from pathlib import Path

import pytest

from ensdiv_core import InputError
from ensdiv_core.present.files.hand_over import hand_over
from ensdiv_core.runs import hosting, housekeeping, recent_tables, workspaces
from ensdiv_core.runs.kinds import refits, uploads
from ensdiv_core.team_model.file import SavedModel
from pages.parts.common import downloads
from tests.pages.screen import named, says
from tests.team_model.test_scoring import csv, customers

ASSETS = Path(__file__).parents[1] / "assets"
TWO = {"classifiers": ["lda", "naive-bayes"]}


@pytest.fixture(autouse=True)
def no_other_page(monkeypatch):
    monkeypatch.setattr("streamlit.switch_page", lambda page: None)


@pytest.fixture
def share(monkeypatch):
    def share_(**limits):
        monkeypatch.setenv(
            hosting.VARIABLE, hosting.Limits(1, **limits).to_environment()[hosting.VARIABLE]
        )

    return share_


@pytest.fixture
def offered(monkeypatch):
    """What makes the file of each download button."""
    files = {}
    monkeypatch.setattr(downloads, "_draw", lambda make, key, **_: files.update({key: make}))
    return files


@pytest.fixture
def known(tmp_path):
    (path := tmp_path / "known.csv").write_bytes(csv(customers(200, 0)))
    return path


def in_tab(page, title):
    page.session_state["team-tabs"] = title
    return page.run()


def recent(page):
    return [button for button in page.button if (button.key or "").startswith("recent-")]


def upload(page, name, data):
    assert not page.file_uploader[0].upload(name, data).run().exception
    return page


@pytest.mark.slow
def test_a_model_reopens_with_its_goal_and_is_not_trained_again(
    open_page, known, offered, fits, store, ensdiv, tmp_path
):
    team = in_tab(open_page("team", known, **TWO, **{"team-rule": "single"}), "Decide")
    named(team.button_group, ".*-kind").set_value("recall")
    in_tab(team, "Decide")
    in_tab(team, "Take it away")
    taken = SavedModel.from_bytes(offered["model"]()).card
    assert (taken.expected.main_score, "recall" in taken.decision) == ("recall", True)
    named(in_tab(team, "Decide").button_group, ".*-kind").set_value("aim")
    in_tab(team, "Decide")
    in_tab(team, "Take it away")  # Looking at another goal does not change what was taken.

    fits.clear()
    first = open_page("data")
    table, model = recent(first)
    assert ("model of" in table.label, "model of" in model.label) == (False, True)
    model.click().run()
    page = upload(
        open_page("runs", token=first.session_state.token), "new.csv", csv(customers(900, 1))
    )
    assert "on 900 new rows" in says(page) and "Its recall is" in says(page)
    assert SavedModel.from_bytes(offered["model"]()).card == taken
    assert fits == []
    [run] = store.runs(kind="refit")
    ensdiv("runs", "show", run.id, "--save", tmp_path / "again.skops")
    assert SavedModel.from_bytes((tmp_path / "again.skops").read_bytes()).card == taken


def test_a_table_reopens_with_its_choices_until_it_is_forgotten(open_page, known, store):
    open_page("data", known, **{"table-label": "plan"})
    page = open_page("data")
    assert named(recent(page)[0].click().run().selectbox, "table-label").value == "plan"
    page = open_page("data")
    [forget] = [button for button in page.button if button.label == "Forget"]
    assert recent(forget.click().run()) == []
    assert workspaces.load(store, "") is None


def test_the_models_of_an_earlier_store_reopen(open_page, home, offered):
    shutil.copytree(ASSETS / "store-3", home)
    page = open_page("data")
    recent(page)[-1].click().run()
    assert "A model that predicts" in says(open_page("runs", token=page.session_state.token))
    assert SavedModel.from_bytes(offered["model"]()).card.expected is None


def test_a_private_server_opens_an_uploaded_model(open_page, offered, store):
    data = (ASSETS / "model-4.skops").read_bytes()
    page = upload(open_page("data"), "old.skops", data)
    assert "A model that predicts" in says(open_page("runs", token=page.session_state.token))
    assert offered["model"]() == data
    assert "old" in recent(upload(open_page("data"), "again.skops", data))[0].label
    damaged = upload(open_page("data"), "bad.skops", data[:200] + bytes(50) + data[250:])
    assert ("damaged" in damaged.error[0].value, len(store.runs())) == (True, 1)


def test_an_uploaded_zip_opens_as_its_model(open_page, offered, store):
    data = (ASSETS / "model-4.skops").read_bytes()
    zipped = hand_over(SavedModel.from_bytes(data), data, None)
    page = upload(open_page("data"), "given.zip", zipped)
    assert "A model that predicts" in says(open_page("runs", token=page.session_state.token))
    assert offered["model"]() == data
    assert [uploads.add(store, "same.skops", data)] == store.runs()


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_shared_server_loads_no_uploaded_model(open_page, store, share, monkeypatch, is_zipped):
    data = (ASSETS / "model-4.skops").read_bytes()
    if is_zipped:
        data = hand_over(SavedModel.from_bytes(data), data, None)
    of_the_owner = uploads.add(store, "mine.skops", data)
    share()
    monkeypatch.setattr(SavedModel, "from_bytes", lambda data: pytest.fail("It was loaded."))
    page = upload(open_page("data"), "old.skops", data)
    assert "does not open models" in page.error[0].value
    assert (recent(page), store.runs()) == ([], [of_the_owner])
    with pytest.raises(InputError, match="does not open models"):
        uploads.load(store, of_the_owner)


@pytest.mark.slow
def test_a_visitor_sees_only_their_own_work(open_page, known, sample_path, store, share):
    in_tab(open_page("team", known, **TWO), "Take it away")
    [of_the_owner] = store.runs(kind="refit")
    share()
    first = open_page("data", sample_path["wine"], **{"table-name": "wine"})
    token = first.session_state.token
    theirs = store.create("refit", "their model", token, "", of_the_owner.request)
    store.add_step(theirs, 0, refits.load(store, of_the_owner))
    again = open_page("data", sample_path["sonar"], token)
    assert [button.label.split(" ")[0] for button in recent(again)] == ["wine", "their"]
    assert recent(open_page("data")) == []
    other = open_page("runs", known, **{"runs-open": theirs.id})
    assert "A model that predicts" not in says(other)


def test_a_visitors_recent_tables_make_room(store, share):
    share(visitor_mb=1)
    files = [bytes([number]) * 400_000 for number in range(4)]
    for data in files:
        housekeeping.check_room(store, hosting.limits(), "visitor", [data])
        workspaces.update(store, "visitor", {"table-file": store.files.put(data)})
    kept = [store.files.get(table.file) for table in recent_tables.of(store, "visitor")]
    assert kept == [files[3], files[2]]
    assert list(workspaces.load(store, "visitor")) == ["table-file"]
    with pytest.raises(InputError, match="would exceed"):
        housekeeping.check_room(store, hosting.limits(), "visitor", [b"x" * 2_000_000])
    assert len(recent_tables.of(store, "visitor")) == 2
