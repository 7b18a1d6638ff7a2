"""Pairs of records as an HTML table, with their differences marked."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from html import escape

import pandas as pd

from ensdiv_core.messages import Message, tr
from ensdiv_core.records.pairs import CLASSES, MATCH, NON_MATCH

_MAX_LENGTH = 240
_VERDICTS = {CLASSES[MATCH]: Message("match"), CLASSES[NON_MATCH]: Message("non-match")}


def marked(first: str, second: str) -> tuple[str, str]:
    """Escape both texts, and put <mark> around what the other lacks. Letter case is ignored."""
    texts = first[:_MAX_LENGTH], second[:_MAX_LENGTH]
    letters = [[letter.lower() for letter in text] for text in texts]
    matcher = SequenceMatcher(None, letters[0], letters[1], autojunk=False)
    a = b = ""
    for change, i, i_end, j, j_end in matcher.get_opcodes():
        form = "{}" if change == "equal" else "<mark>{}</mark>"
        a += form.format(escape(texts[0][i:i_end])) if i < i_end else ""
        b += form.format(escape(texts[1][j:j_end])) if j < j_end else ""
    return a, b


def side_by_side(pairs: pd.DataFrame, fields: Sequence[str]) -> str:
    """Write pairs from `Matches.table` as HTML, with one record above the other."""
    score_heading, list_heading = tr("Score"), tr("Your list")
    headings = (score_heading, list_heading, tr("Id"), *fields)
    head = "".join(f"<th>{escape(name)}</th>" for name in headings)
    bodies = []
    for pair in pairs.fillna("").to_dict("records"):
        cells = [(escape(pair["id_a"]), escape(pair["id_b"]))]
        cells += [marked(pair[f"{name} (a)"], pair[f"{name} (b)"]) for name in fields]
        upper, lower = (
            "".join(map(_cell, headings[2:], side)) for side in zip(*cells, strict=True)
        )
        verdict = escape(str(_VERDICTS.get(pair["known"], "")))
        about = _cell(score_heading, f"{pair['score']:.2f}", 2) + _cell(list_heading, verdict, 2)
        bodies.append(f"<tbody><tr>{about}{upper}</tr><tr>{lower}</tr></tbody>")
    table = f"<table><thead><tr>{head}</tr></thead>{''.join(bodies)}</table>"
    return f'<div class="ensdiv-pairs">{table}</div>'


def _cell(heading: str, html: str, n_rows: int = 1) -> str:
    """Write a cell. It carries its heading for a phone, which shows the records as two columns."""
    return f'<td rowspan="{n_rows}" data-heading="{escape(heading)}">{html}</td>'
