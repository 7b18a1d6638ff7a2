"""The error map, and the rows of the block that is selected in it."""

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.diversity import error_map
from ensdiv_core.team.review import ChosenTeam
from pages.parts.common import charts, downloads, table, text
from pages.parts.common.choices import Select, as_options
from pages.parts.diversity.pair import MAX_COLUMNS, MAX_ROWS


def show(chosen: ChosenTeam) -> None:
    review = chosen.review
    if not review.error_blocks:
        text.say(error_map.note(chosen))
        return
    descriptions = error_map.descriptions(review)
    # The choice is the block's description, so that it lapses once that block is gone.
    block = Select("table-block", Message("Block"), None, as_options(descriptions))
    selected = descriptions.index(block.value) if block.value else None
    charts.show(
        error_map.error_map(chosen, selected),
        tr("Who misses which rows: click a block to list them"),
        "error-map",
        tr(
            "A team can mend the rows that only a few classifiers miss. Where there are too many "
            "patterns to draw, similar ones are joined, and a paler cell is missed less often."
        ),
        lambda click: block.keep(descriptions[error_map.block_at(review, click.x)]),
        repr(descriptions),
    )
    text.aside(error_map.note(chosen))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        block.draw(520, tr("Pick one, to list its rows"))
        if selected is None:
            return
        positions, names = review.error_blocks[selected].rows, review.predictions.names
        rows = review.predictions.show_rows(positions, names, table.current().typed)
        downloads.csv(rows, "block-rows", "CSV")
    with st.container(key="block-rows-shown"):
        text.rows(rows.iloc[:MAX_ROWS, :MAX_COLUMNS])
