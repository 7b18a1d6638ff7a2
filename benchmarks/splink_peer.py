"""Match records with Splink and no labels, as the peer of the record-matching benchmarks.

    python benchmarks/splink_peer.py FOLDER OUTPUT.csv

It links FOLDER's table_a.csv to table_b.csv, or finds duplicates if there is no table_b.csv, and
writes the pairs whose match probability is at least 0.5. Splink 5 is no dependency of ensdiv:
install it apart, with `pip install splink pandas`.
"""

import math
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import pandas as pd
import splink.comparison_level_library as cll
import splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on


def compared(name: str, text: pd.Series) -> tuple[pd.Series, pd.Series, object]:
    """Give a column's words, the values to compare, and a comparison that suits them."""
    numbers, null = pd.to_numeric(text, errors="coerce"), cll.NullLevel(name)
    if numbers.count() >= 0.95 * text.count():
        typed = numbers.map(lambda number: f"{number:.15g}").where(numbers.notna())
        values, near = numbers, [cll.PercentageDifferenceLevel(name, gap) for gap in (0.1, 0.3)]
        if (numbers.dropna() % 1 == 0).all():
            values, near = typed, [cll.DamerauLevenshteinLevel(name, 1)]
        levels = [null, cll.ExactMatchLevel(name, term_frequency_adjustments=True), *near]
        return typed.fillna("").str.split(), values, cl.CustomComparison([*levels, cll.ElseLevel()])
    words = text.fillna("").str.replace(r"\b[-/.']\b", "", regex=True).str.findall(r"\w+")
    joined = words.str.join("").where(words.map(bool))
    if joined.str.len().mean() <= 15:
        short = cl.JaroWinklerAtThresholds(name, [0.92, 0.8])
        return words, joined, short.configure(term_frequency_adjustments=True)
    # Each word becomes its IDF weight, with a tiny offset that keeps different words apart.
    counts = Counter(word for row in words for word in dict.fromkeys(row))
    weight = {w: math.log1p(len(text) / n) + i / 1e10 for i, (w, n) in enumerate(counts.items())}
    shared = f"coalesce(list_sum(list_intersect({name}_l, {name}_r)), 0)"
    cosine = f"{shared} / sqrt(list_sum({name}_l) * list_sum({name}_r))"
    # The levels rise so that most pairs stop at the first, which needs its own starting values.
    levels = [cll.CustomLevel(f"{cosine} < {bound}") for bound in (0.15, 0.3, 0.5, 0.7, 0.9)]
    long = cl.CustomComparison([null, *levels, cll.ElseLevel()], name).configure(
        m_probabilities=[0.01, 0.02, 0.05, 0.12, 0.3, 0.5],
        u_probabilities=[0.99, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6],
    )
    return words, words.map(lambda row: [weight[w] for w in dict.fromkeys(row)] or None), long


def pairs(values: pd.DataFrame, side: pd.Series) -> pd.Series:
    """Count, for each distinct row of values, the pairs of records that share it."""
    a, *b = (part.value_counts() for _, part in values.groupby(side))
    return (a * b[0]).dropna() if b else a * (a - 1) / 2


def match(tables: list[pd.DataFrame]) -> pd.DataFrame:
    raw = pd.concat(tables, ignore_index=True)
    ids, side = raw.pop("id").to_numpy(), pd.Series(raw.index >= len(tables[0]))
    texts = [raw[column].str.lower() for column in raw if raw[column].count()]
    # Descriptions repeat the other columns' evidence, which Splink would count twice.
    texts = [text for text in texts if text.str.len().mean() <= 100] or texts
    data, exact, comparisons = pd.DataFrame({"unique_id": raw.index}), [], []
    words = pd.Series([[] for _ in ids])
    for i, text in enumerate(texts):
        own, data[f"c{i}"], comparison = compared(f"c{i}", text)
        data[f"k{i}"], words = own.str.join("").where(own.map(bool)), words + own
        exact.append(f"k{i}")
        comparisons.append(comparison)
    # The rare words of a record are those that the fewest pairs share, in whichever column.
    load = pairs(words.map(set).explode().dropna().to_frame(), side)
    cost = {word: n for (word,), n in load.items() if 0 < n <= 1000}
    rare = words.map(lambda row: sorted({w for w in row if w in cost}, key=lambda w: (cost[w], w)))
    data["rare"], data["first"], data["second"] = rare.str[:5], rare.str[0], rare.str[1]

    def rules(columns: list[str], size: int, most: int) -> list[object]:
        """Block on each set of `size` columns that gives at most `most` pairs per record."""
        keys = [list(key) for key in combinations(columns, size)]
        return [block_on(*key) for key in keys if pairs(data[key], side).sum() <= most * len(data)]

    blocks = [block_on("rare", arrays_to_explode=["rare"]), *rules(exact, 2, 20)]
    kind, api = "link_only" if side.any() else "dedupe_only", DuckDBAPI()
    settings = SettingsCreator(kind, comparisons, blocks, retain_matching_columns=False)
    parts = [api.register(t, dataset_display_name="ab"[int(b)]) for b, t in data.groupby(side)]
    linker = Linker(parts, settings, log_level="ERROR")
    filled = [column for column in exact if data[column].count() > len(data) / 2]
    sure = [block_on("first", "second"), *rules(filled, max(len(filled) - 1, 1), 2)]
    linker.training.estimate_probability_two_random_records_match(sure, recall=0.8)
    linker.training.estimate_u_using_random_sampling(3e5, seed=0, num_chunks=1)
    linker.training.estimate_parameters_using_expectation_maximisation(
        block_on("first"),
        estimate_without_term_frequencies=True,
        fix_probability_two_random_records_match=True,
    )
    found = linker.inference.predict(threshold_match_probability=0.5).as_pandas_dataframe()
    return pd.DataFrame({"id_a": ids[found["unique_id_l"]], "id_b": ids[found["unique_id_r"]]})


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("table_[ab].csv"))
    tables = [pd.read_csv(file, dtype=str, keep_default_na=False, na_values="") for file in files]
    match(tables).to_csv(sys.argv[2], index=False)
