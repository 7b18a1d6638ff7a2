"""Which pair to ask about next, and whether more answers would still change much."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from ensdiv_core.records.answers import Answers, Purpose, to_learn_from
from ensdiv_core.records.committee import Committee, Votes
from ensdiv_core.records.keys import ends_of, is_among
from ensdiv_core.records.linkage import UNKNOWN
from ensdiv_core.records.pairs import Pairs
from ensdiv_core.records.rivals import highest_first

ANSWERS_PER_FIT = 5
WINDOW = 20
"""Change is measured over this many answers."""
_SETTLED_SHARE = 0.01
_STRONG_DOUBT = 0.9


class Question(NamedTuple):
    pair: int
    """Its position among all pairs."""
    purpose: Purpose


class Change(NamedTuple):
    n_changed: int
    """The pairs that the last `WINDOW` answers made a match, or no longer one."""
    n_matches: int

    @classmethod
    def between(cls, was_match: np.ndarray, is_match: np.ndarray) -> "Change":
        return cls(int((was_match != is_match).sum()), int(is_match.sum()))

    @property
    def has_settled(self) -> bool:
        return self.n_changed <= max(1, _SETTLED_SHARE * self.n_matches)


@dataclass(frozen=True, eq=False)
class Interview:
    """All follows from the answers alone, so a reload or an Undo gives the same question again."""

    committee: Committee
    answers: Answers = ()

    @cached_property
    def pairs(self) -> Pairs:
        return self.committee.pairs.with_answers(self.answers)

    @property
    def n_answers(self) -> int:
        return len(to_learn_from(self.answers))

    @cached_property
    def _learned(self) -> Answers:
        return to_learn_from(self.answers)[: self.n_answers - self.n_answers % ANSWERS_PER_FIT]

    @property
    def votes(self) -> Votes:
        return self.committee.after(self._learned)

    @cached_property
    def change(self) -> Change | None:
        """Say how much the matches still change, or give None if the answers are too few."""
        if len(self._learned) < WINDOW:
            return None
        return Change.between(*map(self._is_match_after, (self._learned[:-WINDOW], self._learned)))

    @property
    def change_by_the_list(self) -> Change | None:
        """Say the same of the last rows of a list, for a user who answers in files."""
        pairs = self.committee.pairs
        if len(pairs.linkage.known) < WINDOW:
            return None
        before = replace(pairs, linkage=replace(pairs.linkage, known=pairs.linkage.known[:-WINDOW]))
        earlier = before.decided(self.committee.vote(before.labels).scores)
        return Change.between(earlier, self._is_match_after(()))

    def _is_match_after(self, answers: Answers) -> np.ndarray:
        return self.committee.pairs.with_answers(answers).decided(
            self.committee.after(answers).scores
        )

    @cached_property
    def next_question(self) -> Question | None:
        """Give a doubted answer, at most one in each five, or else the most disputed pair."""
        is_due = all(a.purpose != "second look" for a in self.answers[1 - ANSWERS_PER_FIT :])
        if is_due and len(self.doubted):
            return Question(int(self.doubted[0]), "second look")
        return next((Question(pair, "question") for pair in self.disputed(1)), None)

    @cached_property
    def doubted(self) -> np.ndarray:
        """Give the answered pairs that deserve a second look, the most doubted first.

        A slip on a truly hard pair is seldom noticed, since the model is unsure of that pair too.
        """
        doubt, ends = self.votes.doubt, self.pairs.ends
        doubted = highest_first(doubt, doubt >= _STRONG_DOUBT)
        seen_again = [a.ends for a in self.answers if a.purpose == "second look"]
        is_stated = is_among(ends[doubted], ends_of(self.pairs.linkage.known))
        return doubted[is_stated & ~is_among(ends[doubted], seen_again)]

    def disputed(self, count: int) -> list[int]:
        """Give the open pairs on which the members disagree most.

        Pairs with a record in common would teach much the same, so they wait for the next fit.
        """
        order = highest_first(-self.votes.agreement, self._is_open())
        recent = to_learn_from(self.answers)[len(self._learned) :]
        taken = {record for answer in recent for record in answer.ends}

        def unrelated() -> Iterator[int]:
            for pair in order:
                if taken.isdisjoint(records := self.pairs.ends[pair].tolist()):
                    taken.update(records)
                    yield int(pair)

        picked = list(islice(unrelated(), count))
        return list(dict.fromkeys([*picked, *order[:count].tolist()]))[:count]

    def for_a_file(self) -> np.ndarray:
        """Give the records of the next `WINDOW` pairs. Those that decide the columns come first."""
        strays = self.pairs.linkage.undecided_fields
        examples = strays.examples if strays else self.pairs.ends[:0]
        examples = examples[self.pairs.linkage.labels_of(examples) == UNKNOWN]
        disputed = self.pairs.ends[self.disputed(WINDOW)]
        return np.vstack([examples, disputed[~is_among(disputed, examples)]])[:WINDOW]

    def _is_open(self) -> np.ndarray:
        """Mark the pairs that were not skipped, and whose answer follows from no other answers."""
        linkage, ends = self.pairs.linkage, self.pairs.ends
        is_kept_apart = is_among(linkage.cluster[ends], linkage.cluster[linkage.non_matches])
        is_seen = is_among(ends, [answer.ends for answer in self.answers])
        return (self.pairs.labels == UNKNOWN) & ~is_kept_apart & ~is_seen
