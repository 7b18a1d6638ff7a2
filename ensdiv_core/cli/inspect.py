"""`ensdiv inspect`"""

import pandas as pd

from ensdiv_core.cli.options import File, Json, ReadingFlags, TaskFlags
from ensdiv_core.cli.output import notify, print_json
from ensdiv_core.errors import InputError
from ensdiv_core.messages import tr
from ensdiv_core.tables.columns import KIND_TITLES
from ensdiv_core.tables.label import default_label
from ensdiv_core.tables.reading import Table


def inspect(
    file: File, task_flags: TaskFlags, reading: ReadingFlags, as_json: Json = False
) -> None:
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
    if as_json:
        columns = [
            {key: getattr(column, key) for key in ("name", "kind", "missing", "note")}
            for column in table.columns
        ]
        print_json(
            {"rows": len(table.frame), "columns": columns, "label": label, "classes": classes}
        )
        return
    print(table.describe(), _columns_as_text(table), sep="\n\n")
    if classes:
        print("", tr("Classes of {label}:", label=label), pd.Series(classes).to_string(), sep="\n")


def _columns_as_text(table: Table) -> str:
    rows = [
        (column.name, str(KIND_TITLES[column.kind]), column.missing, str(column.note))
        for column in table.columns
    ]
    headings = [tr("name"), tr("kind"), tr("missing", "count"), tr("note")]
    return pd.DataFrame(rows, columns=headings).to_string(index=False)
