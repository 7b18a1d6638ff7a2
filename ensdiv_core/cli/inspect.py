"""`ensdiv inspect`"""

import pandas as pd

from ensdiv_core.cli.options import File, Json, ReadingFlags, TaskFlags
from ensdiv_core.cli.output import notify, print_json
from ensdiv_core.errors import InputError
from ensdiv_core.tables.label import default_label


def inspect(
    file: File, task_flags: TaskFlags, reading: ReadingFlags, as_json: Json = False
) -> None:
    """Show how a file is read: its columns' kinds and its classes."""
    table = reading.read(file)
    try:
        classes = task_flags.task(table).class_counts
    except InputError as error:
        if task_flags != TaskFlags():
            raise
        # The label was only a guess, and looking at the columns is how one finds a better one.
        classes = {}
        notify([str(error)])
    label = default_label(table) if task_flags.label is None else task_flags.label
    columns = [
        {"name": column.name, "kind": column.kind, "missing": column.missing, "note": column.note}
        for column in table.columns
    ]
    if as_json:
        print_json(
            {"rows": len(table.frame), "columns": columns, "label": label, "classes": classes}
        )
        return
    print(table.describe(), pd.DataFrame(columns).to_string(index=False), sep="\n\n")
    if classes:
        print(f"\nClasses of {label}:\n{pd.Series(classes).to_string()}")
