"""`ensdiv inspect`"""

from dataclasses import asdict

import pandas as pd

from ensdiv_core.cli.options import File, Json, Label
from ensdiv_core.cli.output import notify, print_json
from ensdiv_core.errors import InputError
from ensdiv_core.tables.reading import read_table
from ensdiv_core.tables.task import default_label, make_task


def inspect(file: File, label: Label = None, as_json: Json = False) -> None:
    """Show how a file is read: its columns' kinds and its classes."""
    table = read_table(file)
    try:
        task = make_task(table, label)
        classes, notices = task.class_counts, task.notices
    except InputError as error:
        if label is not None:
            raise
        # The label was only a guess, and looking at the columns is how one finds a better one.
        classes, notices = {}, (str(error),)
    notify(notices)
    label = default_label(table) if label is None else label
    columns = [asdict(column) for column in table.columns]
    if as_json:
        print_json(
            {"rows": len(table.frame), "columns": columns, "label": label, "classes": classes}
        )
        return
    print(table.describe(), pd.DataFrame(columns).to_string(index=False), sep="\n\n")
    if classes:
        print(f"\nClasses of {label}:\n{pd.Series(classes).to_string()}")
