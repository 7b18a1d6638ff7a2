r"""Result tables as LaTeX floats with booktabs rules, ready for `\input`."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.files.latex_layout import (
    WIDEST_TEXT,
    Column,
    column_groups,
    row_groups,
    with_tall_rows_cut,
)
from ensdiv_core.present.files.latex_text import escaped, needs
from ensdiv_core.present.result_table import ResultTable
from ensdiv_core.words import unused_name

__all__ = ["escaped", "to_latex"]

_PACKAGES = Message(
    "The preamble needs {packages}.", packages=r"\usepackage{array,booktabs,graphicx}"
)
_SHRINK_IF_TOO_WIDE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
# LaTeX stops with an error once too many floats wait for a page.
_MAX_WAITING_FLOATS = 16
_LONG_WORD_PIECE = 12


def to_latex(*tables: ResultTable, prose: str = "") -> bytes:
    """Write one float for each table, or several for one that is too wide or long for a page.

    `prose` is LaTeX that follows them.
    """
    floats: list[str] = []
    labels: set[str] = set()
    for table in tables:
        words = regex.findall(r"[a-z0-9\p{Han}]+", table.title.lower())
        labels.add(label := unused_name(f"tab:{'-'.join(words) or 'results'}", labels))
        floats += _floats(table, label)
    for waiting in range(_MAX_WAITING_FLOATS, len(floats), _MAX_WAITING_FLOATS):
        floats[waiting] = f"\\clearpage\n{floats[waiting]}"
    source = "\n".join([*floats, f"{prose}\n"] if prose else floats)
    comments = [f"% {sentence}\n" for sentence in (_PACKAGES, needs(source)) if sentence]
    return "".join([*comments, source]).encode()


def _floats(table: ResultTable, label: str) -> Iterator[str]:
    text = with_tall_rows_cut(table.as_text().reset_index(drop=True))
    best = {(row, name) for at, name in table.best for row in np.flatnonzero(text.index == at)}
    columns = [Column.of(str(name), cells.tolist()) for name, cells in text.items()]
    caption = escaped(tr("{title}. {note}", title=str(table.title).rstrip("."), note=table.note))
    head = [rf"\caption{{{caption}}}", rf"\label{{{label}}}", r"\smallskip"]
    for positions in column_groups(columns):
        part = [columns[at] for at in positions]
        for rows in row_groups(part):
            body = [
                [_cell(columns[at], row, (row, text.columns[at]) in best) for at in positions]
                for row in rows
            ]
            lines = [r"\centering", *head, _SHRINK_IF_TOO_WIDE, *_tabular(part, body)]
            yield "\n  ".join([r"\begin{table}[!htbp]", *lines]) + "\n\\end{table}\n"
            head = [rf"\tablename~\thetable{{}} {escaped(tr('(continued)'))}\par\medskip"]


def _tabular(columns: Sequence[Column], body: list[list[str]]) -> list[str]:
    heading, *rows = (rf"  {' & '.join(row)} \\" for row in [list(map(_heading, columns)), *body])
    return [
        rf"\begin{{tabular}}{{{''.join(map(_alignment, columns))}}}",
        r"  \toprule",
        heading,
        r"  \midrule",
        *rows,
        r"  \bottomrule",
        r"\end{tabular}}",
    ]


def _alignment(column: Column) -> str:
    if column.is_wrapped:
        return rf">{{\raggedright\arraybackslash}}p{{{WIDEST_TEXT // 2}em}}"
    return "r" if column.is_numeric else "l"


def _heading(column: Column) -> str:
    lines = r" \\ ".join(map(escaped, column.heading))
    if len(column.heading) == 1:
        return lines
    side = "r" if column.is_numeric else "l"
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{lines}\end{{tabular}}"


def _cell(column: Column, row: int, is_best: bool) -> str:
    text = column.cells[row]
    source = " ".join(map(_breakable, text.split())) if column.is_wrapped else escaped(text)
    if not is_best:
        return source
    return rf"\textbf{{\boldmath {source}}}" if "$" in source else rf"\textbf{{{source}}}"


def _breakable(word: str) -> str:
    """Let a word that could be wider than its column break anywhere, with no hyphen."""
    if len(word) <= 2 * _LONG_WORD_PIECE:
        return escaped(word)
    starts = range(0, len(word), _LONG_WORD_PIECE)
    return r"\allowbreak{}".join(escaped(word[at : at + _LONG_WORD_PIECE]) for at in starts)
