"""Which runs and workspaces use each stored file."""

import re
import sqlite3
from collections import Counter, defaultdict

_DIGEST = re.compile(r'"([0-9a-f]{64})"')


def digests_in(text: str) -> Counter[str]:
    return Counter(_DIGEST.findall(text))


def uses_by_token(db: sqlite3.Connection) -> defaultdict[str, Counter[str]]:
    """Count how often each token's workspace and runs name each file.

    The runs that belong to no visitor stand under the empty token.
    """
    uses = defaultdict[str, Counter[str]](Counter)
    texts = "SELECT owner, request FROM runs UNION ALL SELECT id, choices FROM workspaces"
    for token, text in db.execute(texts):
        uses[token] += digests_in(text)
    large_steps = "SELECT owner, digest FROM steps JOIN runs ON run = id WHERE is_file"
    for token, digest in db.execute(large_steps):
        uses[token][digest] += 1
    return uses


def files_in_use(db: sqlite3.Connection) -> set[str]:
    return set().union(*uses_by_token(db).values())
