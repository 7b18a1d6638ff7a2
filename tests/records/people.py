"""Simulated people, some of whom were typed in several times."""

from itertools import combinations

import numpy as np
import pandas as pd

from ensdiv_core.records.answers import Answer
from sample_data.make_products import SYLLABLES


def people(n_people, copies, seed=0):
    """Give a table in which person i has `copies[i % len(copies)]` records, with their `person`."""
    rng = np.random.default_rng(seed)

    def word(n_syllables):
        return "".join(rng.choice(SYLLABLES, n_syllables)).title()

    def slip(text):
        at = rng.integers(len(text))
        return text[:at] + text[at + 1 :] if rng.random() < 0.4 else text

    rows = []
    for person in range(n_people):
        cells = f"{word(2)} {word(3)}", f"{word(3)} Road", f"0{rng.integers(10**8, 10**9)}"
        for copy in range(copies[person % len(copies)]):
            name, street, phone = map(slip, cells) if copy else cells
            rows.append((person, copy, name, street, "" if rng.random() < 0.1 * copy else phone))
    table = pd.DataFrame(rows, columns=["person", "copy", "name", "street", "phone"])
    return table.sample(frac=1, random_state=seed, ignore_index=True)


def notes(count, seed=0):
    """Give sentences that have nothing to do with each other, or with anyone."""
    rng = np.random.default_rng(seed)
    words = ["".join(rng.choice(SYLLABLES, 3)) for _ in range(2000)]
    return [" ".join(rng.choice(words, 10)) for _ in range(count)]


def visible(table):
    return table.drop(columns=["person", "copy"])


def true_pairs(table):
    groups = table.reset_index(drop=True).groupby("person").indices.values()
    return {pair for rows in groups for pair in combinations(rows.tolist(), 2)}


def pairs_of(matching):
    return set(map(tuple, matching.matches.found[["left", "right"]].to_numpy().tolist()))


def f1(matching, truth):
    found = pairs_of(matching)
    return 2 * len(found & truth) / (len(found) + len(truth))


def answered(matching, truth, count):
    """Answer the next questions rightly."""
    for _ in range(count):
        question = matching.interview.next_question
        pair = tuple(matching.scored.pairs.ends[question.pair].tolist())
        answer = Answer(*pair, pair in truth, question.purpose)
        matching = matching.with_answers((*matching.answers, answer))
    return matching
