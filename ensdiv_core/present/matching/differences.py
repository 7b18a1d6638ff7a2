"""Pairs of records as an HTML table, with their differences marked."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from html import escape

import pandas as pd

_LONGEST = 240


def marked(first: str, second: str) -> tuple[str, str]:
    """Each text, escaped, with <mark> around what the other lacks. Letter case is no difference."""
    texts = first[:_LONGEST], second[:_LONGEST]
    letters = [[letter.lower() for letter in text] for text in texts]
    matcher = SequenceMatcher(None, letters[0], letters[1], autojunk=False)
    a = b = ""
    for change, i, i_end, j, j_end in matcher.get_opcodes():
        form = "{}" if change == "equal" else "<mark>{}</mark>"
        a += form.format(escape(texts[0][i:i_end])) if i < i_end else ""
        b += form.format(escape(texts[1][j:j_end])) if j < j_end else ""
    return a, b


def side_by_side(pairs: pd.DataFrame, fields: Sequence[str]) -> str:
    """`pairs` is as `Matches.table` gives it."""
    headings = ("Score", "Your list", "Id", *fields)
    head = "".join(f"<th>{escape(name)}</th>" for name in headings)
    bodies = []
    for pair in pairs.fillna("").to_dict("records"):
        cells = [(escape(pair["id_a"]), escape(pair["id_b"]))]
        cells += [marked(pair[f"{name} (a)"], pair[f"{name} (b)"]) for name in fields]
        upper, lower = (
            "".join(map(_cell, headings[2:], side)) for side in zip(*cells, strict=True)
        )
        about = _cell("Score", f"{pair['score']:.2f}", 2) + _cell("Your list", pair["known"], 2)
        bodies.append(f"<tbody><tr>{about}{upper}</tr><tr>{lower}</tr></tbody>")
    table = f"<table><thead><tr>{head}</tr></thead>{''.join(bodies)}</table>"
    return f'<div class="ensdiv-pairs">{table}</div>'


def _cell(heading: str, html: str, n_rows: int = 1) -> str:
    """It carries its heading for a phone, which shows a pair's records as two columns."""
    return f'<td rowspan="{n_rows}" data-heading="{escape(heading)}">{html}</td>'
