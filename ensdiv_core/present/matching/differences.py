"""Two records side by side as HTML, with their differences marked."""

from html import escape

import pandas as pd
import regex
from rapidfuzz import process
from rapidfuzz.distance import Indel

from ensdiv_core.messages import tr
from ensdiv_core.records.linkage import Linkage

_MAX_LENGTH = 400
# Each Chinese character counts as a word.
_WORD = regex.compile(r"(\p{Han}|[^\W_\p{Han}]+)")


def marked(text: str, other: str) -> str:
    """Escape a text, and put <mark> around the words that the other lacks, in any order or case.

    Of a word that the other has with a slip, only the letters that differ are marked.
    """
    own, others = ([word.lower() for word in _WORD.findall(cell)] for cell in (text, other))
    shared = set(own) & set(others)
    unpaired = [word for word in others if word not in shared]
    html, room = [], _MAX_LENGTH
    for at, part in enumerate(_WORD.split(text)):
        is_marked = at % 2 and part.lower() not in shared
        html.append(_marked_word(part[:room], unpaired) if is_marked else escape(part[:room]))
        room -= len(part)
        if room <= 0:
            break
    return regex.sub("</mark>( ?)<mark>", r"\1", "".join(html)) + "…" * (len(text) > _MAX_LENGTH)


def _marked_word(word: str, others: list[str]) -> str:
    letters = "".join(letter.lower()[0] for letter in word)
    nearest = process.extractOne(
        letters, others, scorer=Indel.normalized_similarity, score_cutoff=0.7
    )
    html = ""
    for step in Indel.opcodes(letters, nearest[0] if nearest else ""):
        part = escape(word[step.src_start : step.src_end])
        html += part if step.tag == "equal" or not part else f"<mark>{part}</mark>"
    return html


def side_by_side(linkage: Linkage, left: int, right: int) -> str:
    """Write the compared columns first, and then those that may help a person to judge."""
    first = linkage.typed[0].iloc[left]
    second = linkage.typed[-1].iloc[right - (0 if linkage.is_one_table else linkage.n_first)]
    cells = pd.concat([first, second], axis=1).fillna("")
    rows = [f"<tr><th>{escape(tr('Id'))}</th>{_cells(*(escape(id_) for id_ in cells))}</tr>"]
    for name, own, other in cells.itertuples():
        is_compared = name in linkage.records and own and other
        both = (
            marked(own, other if is_compared else own),
            marked(other, own if is_compared else other),
        )
        if own or other:
            rows.append(f"<tr><th>{escape(name)}</th>{_cells(*both)}</tr>")
    return f'<table class="ensdiv-pair">{"".join(rows)}</table>'


def _cells(first: str, second: str) -> str:
    return f"<td>{first}</td><td>{second}</td>"
