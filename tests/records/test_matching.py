from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from ensdiv_core import InputError
from ensdiv_core.present.matching import sentences as wording
from ensdiv_core.present.matching import tables
from ensdiv_core.present.matching.differences import marked, side_by_side
from ensdiv_core.records.candidates import candidates
from ensdiv_core.records.clusters import allowed_links
from ensdiv_core.records.known import known_pairs
from ensdiv_core.records.linkage import MATCH, NON_MATCH, UNKNOWN
from ensdiv_core.records.matches import Matches
from ensdiv_core.records.pairs import make_pairs
from ensdiv_core.records.texts import Texts
from ensdiv_core.tables.task import make_task
from ensdiv_core.workflows import matching
from ensdiv_core.workflows.matching import MatchSpec, Tables
from sample_data.make_products import simulate

A, B, KNOWN = simulate(80)
TRUE = set(zip(KNOWN["id_a"], KNOWN["id_b"], strict=True))


@pytest.fixture(scope="module")
def link(as_table):
    def make(a=A, b=B, known=KNOWN, is_complete=True, **choices):
        given = Tables(as_table(a), None if b is None else as_table(b), [as_table(known)])
        return matching.link(given, MatchSpec(is_complete=is_complete, **choices))

    return make


def ids_of(linkage, pairs):
    ids = linkage.records.index
    return list(zip(ids[pairs.about["left"]], ids[pairs.about["right"]], strict=True))


def features_of(pairs):
    return tables.of_features(Matches(pairs, np.zeros(len(pairs.about))))


def test_candidates_are_the_nearest_by_cosine():
    vectors = Texts(pd.concat([A["name"], B["name"]])).grams
    cosines, found = (vectors[:80] @ vectors[80:].T).toarray(), candidates(vectors, 80, 3)
    nearest = {
        (a, 80 + b)
        for a in range(80)
        for b in np.flatnonzero(cosines[a] > np.sort(cosines[a])[-4] + 1e-6)
    }
    assert nearest <= set(map(tuple, found.tolist()))
    assert len(found) <= 2 * 3 * 80


def test_counting_word_by_word_agrees_with_scikit_learn():
    texts = Texts(pd.Series([*B["name"], "", "a a 北京 x1 x1"]))
    whole = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), sublinear_tf=True)
    expected = whole.fit_transform(texts.text)
    cosines = (texts.grams @ texts.grams.T).toarray()
    np.testing.assert_allclose(cosines, (expected @ expected.T).toarray(), atol=1e-5)
    assert texts.codes[-1].data.tolist() == [1]
    assert np.array_equal(candidates(texts.grams, 40), candidates(texts.grams, 40, n_threads=3))


def test_chinese_text_finds_its_neighbours():
    first = ["北京市朝阳区建国路八号", "上海浦东世纪大道", "广州天河体育中心"]
    second = ["天河区体育中心", "朝阳建国路8号", "浦东新区世纪大道"]
    assert candidates(Texts(pd.Series(first + second)).grams, 3, 1).tolist() == [
        [0, 4],
        [1, 5],
        [2, 3],
    ]


def test_ids_and_positions_never_reach_a_feature(link):
    def features(a, b):
        linkage = link(a.assign(entity_id=a["id"].str[1:]), b.assign(entity_id=b["id"].str[1:]))
        pairs = make_pairs(linkage, neighbours=80)
        return pairs.features.set_axis(ids_of(linkage, pairs)).sort_index()

    found = features(A, B)
    pd.testing.assert_frame_equal(
        found, features(A[::-1], B.sample(frac=1, random_state=0)), atol=1e-5
    )
    assert {name.partition(":")[0] for name in found} == {
        "name",
        "maker",
        "price",
        "released",
        "all fields",
    }


def test_a_partial_list_makes_no_match_a_non_match(link):
    linkage = link(known=KNOWN[:20], is_complete=False)
    pairs = make_pairs(linkage)
    labels = pd.Series(pairs.labels)[[pair in TRUE for pair in ids_of(linkage, pairs)]]
    assert labels.value_counts().to_dict() == {MATCH: 20, UNKNOWN: len(TRUE) - 20}


def test_labelled_pairs_are_taken_as_they_are(link):
    others = KNOWN.assign(id_b=np.roll(KNOWN["id_b"], 1), label="no")
    pairs = make_pairs(
        link(
            known=pd.concat([KNOWN.assign(label="yes"), others])[["id_b", "id_a", "label"]],
            is_complete=False,
        )
    )
    assert features_of(pairs)["match"].value_counts().to_dict() == {"match": 48, "non-match": 48}


def test_folds_keep_a_left_records_cluster_together(link):
    pairs = make_pairs(link(pd.concat([A, B]), None))
    for train, test in MatchSpec(is_complete=True).scorer(pairs).parts:
        assert set(pairs.about["left"][train]).isdisjoint(pairs.about["left"][test])
        assert 0.1 < len(test) / len(pairs.about) < 0.3


def test_recall_counts_the_matches_that_the_candidates_missed(link):
    linkage = link(
        b=B.assign(name=B["name"].mask(B["id"].isin(KNOWN["id_b"][:10]), "zzz")),
        fields={"name": "name"},
    )
    pairs = make_pairs(linkage)
    perfect = Matches(pairs, (pairs.labels == MATCH) * 1.0)
    assert perfect.held_out.precision == 1
    assert perfect.held_out.recall == pairs.blocking_recall <= 38 / 48
    assert "the other known matches as missed" in wording.blocking(pairs)


def test_no_other_matches_are_spoken_of_if_the_candidates_hold_all(link):
    linkage = link()
    sentence = wording.blocking(make_pairs(linkage, 80))
    assert sentence.endswith("which include all of the 48 known matches.")


def test_one_to_one_keeps_each_records_best(link):
    linkage = link()
    pairs = make_pairs(linkage)
    eager = np.where(pairs.labels == NON_MATCH, 0.6, 0.9)
    found = Matches(pairs, eager, one_to_one=True)
    table = tables.of_matches(found)
    assert table["id_a"].is_unique
    assert table["id_b"].is_unique
    assert set(zip(table["id_a"], table["id_b"], strict=True)) >= TRUE


def test_one_table_is_deduplicated_into_clusters(ensdiv_json, tmp_path):
    pd.concat([A, B]).to_csv(tmp_path / "all.csv", index=False)
    KNOWN.to_csv(tmp_path / "known.csv", index=False, header=False)
    words = (
        "--matches",
        tmp_path / "known.csv",
        "--complete",
        "--members",
        1,
        "--clusters",
        tmp_path / "found.csv",
    )
    found = ensdiv_json("match", tmp_path / "all.csv", *words)
    assert found["blocking_recall"] > 0.95
    assert found["held_out"]["f1"] > 0.8
    cluster = pd.read_csv(tmp_path / "found.csv", index_col="id")["cluster"]
    assert np.mean([cluster[a] == cluster[b] for a, b in TRUE]) >= found["held_out"]["recall"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"known": KNOWN.replace(KNOWN["id_b"].iloc[2], "B999")}, "such as “B999” in row 3"),
        ({"known": KNOWN[:4]}, "Only 4 matches are known"),
        ({"fields": {}}, "Say which columns"),
        ({"a": pd.concat([A, A[:1]])}, "row 81 is blank or repeats"),
        ({"fields": {"id": "id"}}, "An id or a row number cannot be compared"),
    ],
)
def test_unusable_input_is_explained(link, changes, cause):
    with pytest.raises(InputError, match=cause):
        link(**changes)


def test_differences_are_marked_and_text_stays_text():
    assert marked("<b>Lamp 1234", "lamp 1235 b") == "&lt;b&gt;Lamp 123<mark>4</mark>"
    assert marked("red steel kettle", "Kettle") == "<mark>red steel</mark> kettle"
    assert marked("北京市朝阳区", "朝阳区北京") == "北京<mark>市</mark>朝阳区"
    assert marked("199.99", "159.99") == "<mark>199</mark>.99"


def test_a_shared_word_is_not_marked_where_a_long_text_is_cut():
    text = "ab " * 132 + "original artwork"
    assert marked(text, text) == text[:400] + "…"


def test_the_group_in_the_table_of_pairs_is_no_feature(link, as_table):
    pairs = make_pairs(link())
    assert make_task(as_table(features_of(pairs))).features == tuple(pairs.features)


def test_clusters_of_two_tables_that_share_ids(link):
    a, b, known = (table.replace("^[AB](?=\\d+$)", "", regex=True) for table in (A, B, KNOWN))
    linkage = link(a, b, known)
    pairs = make_pairs(linkage)
    found = tables.of_clusters(Matches(pairs, (pairs.labels == MATCH) * 1.0))
    assert len(found) == 160
    assert found.groupby("cluster")["table"].sum().isin(["a", "b", "ab"]).all()


def test_a_field_that_gives_the_matches_away_is_named(link):
    entity = dict(zip(KNOWN["id_b"], KNOWN["id_a"], strict=True))
    assert not link().telling_fields
    linkage = link(A.assign(entity=A["id"]), B.assign(entity=B["id"].replace(entity)))
    assert linkage.telling_fields == ["entity"]


@pytest.fixture(scope="module")
def copies(link):
    """Three copies of each record, of which the list names one pair in six."""
    table = pd.concat([A.assign(id=A["id"] + copy) for copy in "xyz"])
    known = pd.DataFrame({"id_a": A["id"][:40] + "x", "id_b": A["id"][:40] + "y"})
    # No candidate holds this pair, since its records have nothing in common.
    known.loc[40] = A["id"].iloc[70] + "x", A["id"].iloc[71] + "x"
    linkage = link(table, None, known, is_complete=False)
    pairs = make_pairs(linkage, neighbours=3)
    is_copy = np.array([a[:-1] == b[:-1] for a, b in ids_of(linkage, pairs)])
    return Matches(pairs, is_copy * 0.9), known


def test_a_found_duplicate_is_no_non_match_of_the_list_and_spoils_no_score(copies):
    found, _ = copies
    assert tables.of_matches(found)["known"].value_counts().to_dict() == {"": 200, "match": 41}
    assert found.held_out.recall == 40 / 41
    assert np.isnan([found.held_out.precision, found.held_out.f1, found.held_out.false_alarm]).all()
    assert list(found.by_threshold()) == ["recall"]
    assert "cannot tell the precision" in wording.held_out(found)


@pytest.mark.parametrize("changes", [{"threshold": 0.95}, {"one_to_one": True}])
def test_listed_pairs_share_a_cluster_whatever_the_model_says(copies, changes):
    found, known = replace(copies[0], **changes), copies[1]
    cluster = tables.of_clusters(found).set_index("id")["cluster"]
    assert cluster[known["id_a"]].tolist() == cluster[known["id_b"]].tolist()
    assert len(tables.of_matches(found).merge(known)) == 41


def test_names_and_ids_stay_text_beside_a_pair(as_table):
    table = as_table(pd.DataFrame({"id": ["<i>", "<u>"], '"><b>': ["<s>x", "y"]}))
    html = side_by_side(matching.link(Tables(table), MatchSpec()), 0, 1)
    assert "&quot;&gt;&lt;b&gt;" in html
    assert not any(tag in html for tag in ("<b>", "<i>", "<u>", "<s>"))


def test_a_pair_that_is_listed_both_ways_is_refused_by_its_rows(link):
    known = pd.concat([KNOWN.assign(match=1), KNOWN[2:3].assign(match=0)])
    with pytest.raises(InputError, match="as a match in row 3, and as a non-match in row 49"):
        link(known=known)


def test_no_chain_of_links_joins_a_listed_non_match():
    chain = np.array([[0, 1], [2, 3], [1, 2], [3, 4]])
    is_allowed = allowed_links(chain, np.array([[0, 3]]), 0, lambda *clusters: True)
    assert is_allowed.tolist() == [True, True, False, True]


LABELS = [1] * 40 + [0] * 8


@pytest.mark.parametrize(
    "columns",
    [
        {"reviewed": "yes", "is_match": LABELS},
        {"same_city": [0, 1] * 24, "label": LABELS},
        {"decision": ["same" if label else "different" for label in LABELS]},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_the_verdicts_are_found_among_other_columns_of_a_list(as_table, columns):
    known = as_table(KNOWN.assign(**columns))
    pairs = known_pairs(known, *(table.set_index("id").astype("str") for table in (A, B)))
    assert pairs["is_match"].tolist() == LABELS


@pytest.mark.parametrize(
    "columns",
    [
        {"is_match": ["x" * label for label in LABELS]},
        {"match_probability": np.linspace(0, 1, 48)},
        {"is_different": LABELS},
        {"first": LABELS, "second": LABELS[::-1]},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_verdicts_that_cannot_be_read_are_never_taken_for_matches(link, columns):
    with pytest.raises(InputError, match=next(iter(columns))):
        link(known=KNOWN.assign(**columns))
