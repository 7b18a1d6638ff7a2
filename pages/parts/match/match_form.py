"""How the columns of the tables correspond, and the settings of a matching."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.candidates.keys import SEARCH_KEY
from ensdiv_core.messages import Message, tr
from ensdiv_core.records.columns import ROW_NUMBERS
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.tables.reading import Table
from ensdiv_core.workflows import matching
from ensdiv_core.workflows.matching import DEFAULTS, Columns, MatchSpec, Tables
from ensdiv_core.workflows.pair_scoring import MODELS
from pages.parts.common import widgets, workspace
from pages.parts.common.choices import Choice, Number, Select, Several, as_options
from pages.parts.common.panels import Panel
from pages.parts.match import files
from pages.parts.search import search_form

_COMPLETENESS = Select(
    files.COMPLETENESS,
    Message("The list holds"),
    "some",
    {"some": Message("Only some"), "all": Message("Every match")},
    help=Message(
        "If it holds every match, all other pairs are non-matches, so the precision can be "
        "scored too. If not, its rows are taken as your earlier answers."
    ),
)
_NEIGHBOURS = Number(
    "match-neighbours",
    Message("Neighbours"),
    DEFAULTS.neighbours,
    1,
    matching.MAX_NEIGHBOURS,
    help=Message(
        "Each record is compared with this many. More find more matches, but take longer."
    ),
)


@dataclass(frozen=True)
class _Pairing(Choice):
    """For columns of the first table, the second's that each is compared with."""

    own: list[str]
    others: list[str]

    @property
    def in_words(self) -> str:
        pairs = [tr("{first} with {second}", first=a, second=b) for a, b in self.value.items()]
        return tr("{items}", items=pairs) if pairs else tr("none")

    def draw(self) -> None:
        def keep(edits: dict[str, Any]) -> None:
            rows = edits["edited_rows"]
            changes = {self.own[int(row)]: cells["second"] for row, cells in rows.items()}
            self.keep({first: second for first, second in (self.value | changes).items() if second})

        seconds = [self.value.get(column) for column in self.own]
        options = self.own, self.others, seconds
        with widgets.tied("match-fields", widgets.NO_EDITS, keep, options) as tie:
            st.data_editor(
                pd.DataFrame({"first": self.own, "second": seconds}, dtype="str"),
                hide_index=True,
                column_config={
                    "first": tr("Column of the first"),
                    "second": st.column_config.SelectboxColumn(
                        tr("is compared with"), options=self.others
                    ),
                },
                disabled=["first"],
                **tie,
            )


class MatchForm:
    """Draws a row for the Start button, with the columns and the settings folded away."""

    def __init__(self) -> None:
        self._tables = a, b, lists = files.tables()
        guess = _columns(files.cache_key(), DEFAULTS, self._tables).ids
        sides = [(tr("First table's id"), a)]
        if b:
            sides.append((tr("Second table's id"), b))
        by_row = {ROW_NUMBERS: tr("(row numbers)")}
        id_choices = [
            Select(f"match-input-id-{n}", label, guess[n], as_options(list(side.frame)) | by_row)
            for n, (label, side) in enumerate(sides)
        ]
        ids = id_choices[0].value, id_choices[-1].value
        is_complete = bool(lists) and _COMPLETENESS.value == "all"
        spec = replace(DEFAULTS, is_complete=is_complete, ids=ids)
        usual = _columns(files.cache_key(), spec, self._tables)
        self._fields = fields = _fields(a, b, usual)
        panel = Panel.of(tr("Columns"), "match-pairing", [*id_choices, fields])
        self.row = st.container(horizontal=True, vertical_alignment="bottom")
        with self.row:
            if lists:
                _COMPLETENESS.draw_segments()
            with panel.popover(":material/link:"), st.container(width=520):
                with st.container(horizontal=True):
                    for choice in id_choices:
                        choice.draw()
                fields.draw()
            paired = fields.value if isinstance(fields.value, dict) else as_options(fields.value)
            self._of_linkage = replace(spec, fields=paired)
            self.spec = _settings(self._of_linkage)
        panel.notice()
        left_out = [name for name in usual.left_out if name not in paired]
        strays = [name for name in usual.strays if name not in paired]
        unpaired = [] if fields.is_changed else usual.unpaired
        self.columns = Columns(ids, paired, left_out, unpaired, strays)

    def leave_out(self, names: list[str]) -> None:
        kept = matching.without_fields(self.columns.fields, names)
        workspace.keep(self._fields.name, kept if self._tables.second else list(kept))

    def linkage(self) -> Linkage:
        return _linkage(files.cache_key(), self._of_linkage, self._tables)


def _settings(spec: MatchSpec) -> MatchSpec:
    model = Select(
        "match-input-model",
        tr("Model"),
        spec.chosen_model,
        MODELS,
        help=tr(
            "The committee learns at once from each few answers. Any other model is trained when "
            "you press Start: on your answers so far, and on the committee's labels for the rest."
        ),
    )
    members = search_form.parameter("n_members", spec.n_members, "match-input-members")
    numbers = [members, _NEIGHBOURS] if model.value == SEARCH_KEY else [_NEIGHBOURS]
    with Panel.of(tr("Settings"), "match-settings", [model, *numbers]).popover():
        model.draw(280)
        for number in numbers:
            number.draw(280)
    return replace(spec, model=model.value, n_members=members.value, neighbours=_NEIGHBOURS.value)


def _fields(a: Table, b: Table | None, usual: Columns) -> Several | _Pairing:
    name = f"match-input-fields-{usual.ids}"
    own, others = (
        [column.name for column in side.columns if column.name != id_ and not column.is_index]
        for side, id_ in zip((a, b or a), usual.ids, strict=True)
    )
    if b is None:
        return Several(f"{name}-one", tr("Columns to compare"), list(usual.fields), as_options(own))
    return _Pairing(name, tr("Compared"), usual.fields, own, others)


@st.cache_resource(max_entries=8, ttl="1h", show_spinner=False)
def _columns(inputs: str, spec: MatchSpec, _tables: Tables) -> Columns:
    return matching.choose_columns(_tables, spec)


@st.cache_resource(max_entries=8, ttl="1h", show_spinner=Message("Checking the ids"))
def _linkage(inputs: str, spec: MatchSpec, _tables: Tables) -> Linkage:
    return matching.link(_tables, spec)
