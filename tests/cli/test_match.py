import pandas as pd
import pytest

from ensdiv_core.records.answers import Answer
from ensdiv_core.runs import housekeeping
from ensdiv_core.runs.answers import StoredAnswers
from ensdiv_core.runs.kinds import matchings
from ensdiv_core.runs.store import Store
from tests.records.people import notes, people, visible

TABLE = people(120, [1, 2, 3])


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "ids",
    [None, pytest.param([f"@{n:03}" for n in TABLE.index], marks=pytest.mark.slow)],
    ids=["row numbers", "ids like formulas"],
)
def test_questions_are_written_answered_and_read_again(ensdiv, ensdiv_json, ids):
    (visible(TABLE).assign(id=ids) if ids else visible(TABLE)).to_csv("t.csv", index=False)
    first = ensdiv_json("match", "t.csv", "--ask", "1.csv")
    assert (first["held_out"]["recall"], first["blocking_recall"]) == (None, None)
    questions = pd.read_csv("1.csv", dtype=str)
    assert (len(questions), list(questions)[:4]) == (20, ["id_a", "id_b", "match", "name (a)"])
    status, _, messages = ensdiv("match", "t.csv", "--matches", "1.csv")
    assert (status, "No pair in the list has an answer" in messages) == (2, True)

    questions.assign(match="wrong").to_csv("1.csv", index=False)
    assert "neither match nor non-match" in ensdiv("match", "t.csv", "--matches", "1.csv")[2]
    assert "holds answers" in ensdiv("match", "t.csv", "--ask", "1.csv")[2]

    questions["match"] = ["1", "0"] * 9 + ["", ""]
    questions[:10].to_csv("1.csv", index=False)
    questions.iloc[10:, ::-1].rename(columns=str.upper).to_csv("2.csv", index=False)
    lists = "--matches", "1.csv", "--matches", "2.csv"
    assert ensdiv("match", "t.csv", *lists, "--ask", "3.csv", "--clusters", "c.csv")[0] == 0
    cluster = pd.read_csv("c.csv", index_col="id")["cluster"]
    is_joined = cluster[questions["id_a"]].to_numpy() == cluster[questions["id_b"]].to_numpy()
    assert is_joined[:18].tolist() == [True, False] * 9
    assert pd.read_csv("3.csv").merge(questions[:18], on=["id_a", "id_b"]).empty

    visible(TABLE).sort_values("name").assign(**{"id": ids} if ids else {}).to_csv(
        "t.csv", index=False
    )
    assert "is another record than in the table" in ensdiv("match", "t.csv", *lists)[2]


@pytest.mark.slow
def test_the_first_questions_decide_whether_a_note_is_compared(ensdiv):
    visible(TABLE).assign(note=notes(len(TABLE))).to_csv("t.csv", index=False)
    assert "alike, but differ in “note”" in ensdiv("match", "t.csv", "--ask", "1.csv")[2]
    questions = pd.read_csv("1.csv", dtype=str)
    person = TABLE["person"].set_axis([f"row {n + 1}" for n in TABLE.index])
    is_match = questions["id_a"].map(person) == questions["id_b"].map(person)
    questions.assign(match=is_match.astype(int)).to_csv("1.csv", index=False)
    _, printed, messages = ensdiv("match", "t.csv", "--matches", "1.csv")
    assert "compared by name, street and phone." in messages
    assert "so that column is left out" in messages
    assert "much alike" not in messages
    assert "The last 20 answers changed" not in messages  # They have changed the columns.
    assert "describe 120 different things" in printed


@pytest.mark.slow
def test_answers_belong_to_the_tables_and_go_with_their_last_matching(ensdiv_json):
    visible(TABLE).assign(code=[f"c{n}" for n in TABLE.index]).to_csv("t.csv", index=False)
    ensdiv_json("match", "t.csv", "--output", "before.csv")
    ensdiv_json("match", "t.csv", "--id", "code", "--field", "name")
    store = Store()
    newer, older = store.runs()
    left, right = matchings.load(store, older).matching.matches.found.iloc[0, :2].astype(int)
    answers = matchings.answers_of(newer, store)
    answers.add(denial := Answer(left, right, False))
    answers.add(Answer(left, right, True))  # A second key for the same question.
    answers.add(Answer(0, 1, None))
    answers.add(Answer(0, 2, None, "audit"))
    answers.undo(in_audit=False)
    assert [answer.purpose for answer in answers.read()] == ["question", "audit"]
    answers.undo(in_audit=True)
    ensdiv_json("runs", "show", older.id, "--output", "after.csv")
    before, after = (pd.read_csv(name)[["id_a", "id_b"]] for name in ("before.csv", "after.csv"))
    assert before[:1].merge(after).empty
    assert StoredAnswers(store, "a visitor", older.request["tables"]).read() == ()

    housekeeping.delete(store, newer)
    assert matchings.answers_of(older, store).read() == (denial,)
    housekeeping.delete(store, older)
    assert matchings.answers_of(older, store).read() == ()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--complete", "needs at least 10"),
        ("--joined out.csv", "needs two tables"),
        ("--model oracle", "oracle"),
    ],
)
def test_flags_that_cannot_work_are_refused_before_the_run(ensdiv, flags, cause):
    visible(TABLE).to_csv("t.csv", index=False)
    status, _, messages = ensdiv("match", "t.csv", *flags.split())
    assert (status, cause in messages, Store().runs()) == (2, True, [])


@pytest.mark.slow
@pytest.mark.parametrize(("second", "n_pairs"), [("blue kettle", 1), ("xyz", 0)])
def test_every_file_is_written_for_one_candidate_pair_or_none(ensdiv_json, second, n_pairs):
    pd.DataFrame({"firm": ["Blue Kettle", second, "Mud"]}).to_csv("t.csv", index=False)
    files = "--output", "m.csv", "--pairs", "p.csv", "--ask", "q.csv", "--clusters", "c.csv"
    assert ensdiv_json("match", "t.csv", *files)["matches"] == n_pairs
    assert [len(pd.read_csv(name)) for name in files[1::2]] == [n_pairs] * 3 + [3]
