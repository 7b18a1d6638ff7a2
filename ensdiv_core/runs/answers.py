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
        """Store an answer. Drop a second one to the same question, which came too fast."""
        with self._db.writing() as db:
            query = "INSERT OR IGNORE INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?)"
            db.execute(query, (*self._key, *answer))

    def undo(self, in_audit: bool) -> None:
        """Remove the newest answer of the audit, or the newest of the others."""
        query = (
            "DELETE FROM answers WHERE id = (SELECT MAX(id) FROM answers "
            "WHERE owner = ? AND tables = ? AND (purpose = 'audit') = ?)"
        )
        with self._db.writing() as db:
            db.execute(query, (*self._key, in_audit))
