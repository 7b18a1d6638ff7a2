"""One step for each schema version of the store. A released step never changes: add another.

A step works on plain JSON and arrays, and never on the classes that read today's format. It runs in
the transaction that raises the version, and only adds files. So one that is killed changes nothing.
"""

from ensdiv_core.runs.migrations import early
from ensdiv_core.runs.migrations.version_6 import to_version_6
from ensdiv_core.runs.migrations.version_7 import to_version_7

MIGRATIONS = (
    early.create,
    early.to_version_2,
    early.to_version_3,
    early.to_version_4,
    early.to_version_5,
    to_version_6,
    to_version_7,
)
NEED_NO_ROOM = 5
"""So many of the steps can be taken on a full disk. They are enough to stop or delete a run."""
