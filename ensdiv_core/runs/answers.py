"""A user's answers on pairs of records.

They belong to the tables, so they hold for every matching of those tables by the same owner. The
store deletes them with the last such matching.
"""

from ensdiv_core.records.answers import Answer, Answers
from ensdiv_core.runs.store import Store


class StoredAnswers:
    def __init__(self, store: Store, owner: str, tables: str) -> None:
        self._db, self._key = store.db, (owner, tables)

    def read(self) -> Answers:
        query = (
            "SELECT left_record, right_record, is_match, purpose FROM answers "
            "WHERE owner = ? AND tables = ? ORDER BY id"
        )
        with self._db.reading() as db:
            return tuple(
                Answer(left, right, None if is_match is None else bool(is_match), purpose)
                for left, right, is_match, purpose in db.execute(query, self._key)
            )

    def add(self, answer: Answer) -> None:
        """Store an answer. It takes the place of one that another tab gave to the same question."""
        with self._db.writing() as db:
            query = "INSERT OR REPLACE INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?)"
            db.execute(query, (*self._key, *answer))

    def remove(self, answer: Answer) -> None:
        query = (
            "DELETE FROM answers WHERE owner = ? AND tables = ? "
            "AND left_record = ? AND right_record = ? AND purpose = ?"
        )
        with self._db.writing() as db:
            db.execute(query, (*self._key, answer.left, answer.right, answer.purpose))
