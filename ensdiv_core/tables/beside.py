"""Our own columns beside a user's."""

import pandas as pd


def beside(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Join two frames of the same rows. A user's column with one of our names gets “(file)”."""
    taken, renamed = {*ours.columns, *theirs.columns}, {}
    for name in theirs.columns.intersection(ours.columns):
        renamed[name] = name
        while renamed[name] in taken:
            renamed[name] += " (file)"
        taken.add(renamed[name])
    return pd.concat([ours, theirs.rename(columns=renamed).set_axis(ours.index)], axis=1)


def around(before: pd.DataFrame, theirs: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """Join the frames as `beside` does, with some of our columns after theirs."""
    joined = beside(pd.concat([before, after], axis=1), theirs)
    return joined[[*joined.columns.drop(after.columns), *after.columns]]
