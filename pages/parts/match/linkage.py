"""The files to match, and how their columns correspond. Choices' names start with `match`."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, joined, tr
from ensdiv_core.records.linkage import Linkage
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.samples import PRODUCTS
from ensdiv_core.workflows import matching
from ensdiv_core.workflows.matching import Columns, MatchSpec, Tables
from pages.parts.common import reading, table, text, widgets, workspace
from pages.parts.common.choices import Choice, Number, Select, Several, as_options
from pages.parts.common.panels import Panel
from pages.parts.search import search_form

FILES = {
    "a": Message("First table"),
    "b": Message("Second table (leave it out to find duplicates)"),
    "known": Message("Known matches, as two columns of ids"),
}
_IS_SAMPLE, _COMPLETENESS = "match-input-is-sample", "match-input-complete"


def files() -> dict[str, list[str]]:
    """Give the name and digest of each of `FILES` that is there."""
    return workspace.get("match-files", {})


def name() -> Message:
    return joined(file for side, (file, _) in sorted(files().items()) if side != "known")


def is_ready() -> bool:
    return {"a", "known"} <= set(files())


def _defaults() -> MatchSpec:
    return matching.FOR_THE_SAMPLE if workspace.get(_IS_SAMPLE, False) else matching.DEFAULTS


def _keep(chosen: dict[str, list[str]]) -> None:
    """Store the files, and forget the choices that were made for those that have gone.

    How a file is read belongs to it, and the ids and paired columns to one pair of tables. That a
    list is complete holds only for that list with those tables.
    """
    changed = [side for side in FILES if chosen.get(side) != files().get(side)]
    outdated = workspace.names(*map(_reading_prefix, changed))
    if changed:
        outdated += workspace.names(_IS_SAMPLE, _COMPLETENESS)
    if "a" in changed or "b" in changed:
        outdated += workspace.names("match-input-id", "match-input-fields")
    workspace.change({"match-files": chosen}, forget=outdated)


def _remove(side: str) -> None:
    _keep({other: file for other, file in files().items() if other != side})


def uploaders() -> None:
    columns = zip(FILES, st.columns(3), strict=True)
    places = {side: column.container(key=f"upload-{side}") for side, column in columns}
    help_texts = {
        "known": tr("A third column may hold 1 for a match, and 0 for a pair that is no match.")
    }
    # All are drawn before any rerun, at which Streamlit forgets what the undrawn ones hold.
    uploaded = {
        side: place.file_uploader(
            str(FILES[side]), key=widgets.upload_key(f"match-{side}"), help=help_texts.get(side)
        )
        for side, place in places.items()
    }
    before = files()
    for side, file in uploaded.items():
        if file:
            with places[side], text.explained():
                _keep(files() | {side: [file.name, workspace.put_file(file.getvalue())]})
                widgets.empty_upload(f"match-{side}")
    if files() != before:
        st.rerun()
    for side in files():
        with places[side], text.explained():
            _about_file(side)


def _about_file(side: str) -> None:
    file_name, digest = files()[side]
    title, read = st.container(), None
    with text.explained():
        read = _read(side)
    label = tr("{file}: {n:# row|# rows}", file=file_name, n=len(read.frame)) if read else file_name
    title.button(
        text.plain(label),
        f"remove-{side}-{digest[:16]}",
        tr("Remove it"),
        _remove,
        (side,),
        type="tertiary",
        icon=":material/close:",
    )
    data = partial(workspace.store().files.get, digest)
    form = reading.ReadingForm(_reading_prefix(side), read.layout if read else None, data)
    form.draw_folded()
    text.warn(form.other_notices(read.notices) if read else ())


def are_readable() -> bool:
    try:
        for side in files():
            _read(side)
    except InputError:
        return False
    return True


def sample() -> None:
    def use() -> None:
        _keep(
            {
                side: [path.name, workspace.put_file(path.read_bytes())]
                for side, path in PRODUCTS.items()
            }
        )
        workspace.keep(_IS_SAMPLE, True)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(tr("Try a sample"), "sample-products", on_click=use)
        st.caption(tr("It has two shops' lists of 200 goods, simulated by ensdiv's own generator."))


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
    """Draws what the list holds and the settings, with the columns folded away."""

    def __init__(self) -> None:
        read = {side: _read(side) for side in files()}
        self._tables = a, b, _ = Tables(read["a"], read.get("b"), read["known"])
        defaults = _defaults()
        guess = _columns(_inputs(), defaults, self._tables).ids
        sides = [(tr("First table's id"), a)]
        if b:
            sides.append((tr("Second table's id"), b))
        id_choices = [
            Select(f"match-input-id-{n}", label, guess[n], as_options(list(side.frame)))
            for n, (label, side) in enumerate(sides)
        ]
        ids = id_choices[0].value, id_choices[-1].value
        usual = _columns(_inputs(), replace(defaults, ids=ids), self._tables)
        fields = _fields(a, b, usual)
        panel = Panel.of(tr("Columns"), "match-pairing", [*id_choices, fields])
        self.row = st.container(horizontal=True, vertical_alignment="bottom")
        with self.row:
            is_complete = _completeness(defaults).draw_segments() == "all"
            with panel.popover(":material/link:"), st.container(width=520):
                with st.container(horizontal=True):
                    for choice in id_choices:
                        choice.draw()
                fields.draw()
            members = search_form.parameter("n_members", defaults.n_members, "match-input-members")
            n_members, neighbours = members.draw(130), _neighbours(defaults).draw(130)
        panel.notice()
        paired = fields.value if isinstance(fields.value, dict) else as_options(fields.value)
        self.columns = Columns(ids, paired, [name for name in usual.left_out if name not in paired])
        self._of_linkage = replace(defaults, is_complete=is_complete, ids=ids, fields=paired)
        self.spec = replace(self._of_linkage, n_members=n_members, neighbours=neighbours)

    def linkage(self) -> Linkage:
        return _linkage(_inputs(), self._of_linkage, self._tables)


def _completeness(defaults: MatchSpec) -> Select:
    return Select(
        _COMPLETENESS,
        tr("The list holds"),
        "all" if defaults.is_complete else "some",
        {"some": tr("Only some"), "all": tr("Every match")},
        help=tr(
            "If it holds every match, all other pairs are non-matches, so the precision can be "
            "scored too. If not, a pair that it does not name counts in no score."
        ),
    )


def _neighbours(defaults: MatchSpec) -> Number:
    return Number(
        "match-neighbours",
        tr("Neighbours"),
        defaults.neighbours,
        1,
        matching.MAX_NEIGHBOURS,
        help=tr("Each record is compared with this many. More find more matches, but take longer."),
    )


def _fields(a: Table, b: Table | None, usual: Columns) -> Several | _Pairing:
    name = f"match-input-fields-{usual.ids}"
    own, others = (
        [column.name for column in side.columns if column.name != id_ and not column.is_index]
        for side, id_ in zip((a, b or a), usual.ids, strict=True)
    )
    if b is None:
        return Several(f"{name}-one", tr("Columns to compare"), list(usual.fields), as_options(own))
    return _Pairing(name, tr("Compared"), usual.fields, own, others)


def _reading_prefix(side: str) -> str:
    return f"match-files-{side}-read-"


def _options(side: str) -> Options:
    return replace(reading.stored_options(_reading_prefix(side)), keep_case=True)


def _read(side: str) -> Table:
    return table.read(files()[side][1], _options(side))


def _inputs() -> str:
    """Describe the files and how they are read, as a key for the caches."""
    return repr([(side, digest, _options(side)) for side, (_, digest) in files().items()])


@st.cache_resource(max_entries=8, ttl="1h", show_spinner=False)
def _columns(inputs: str, spec: MatchSpec, _tables: Tables) -> Columns:
    return matching.choose_columns(_tables, spec)


@st.cache_resource(max_entries=8, ttl="1h", show_spinner=Message("Checking the ids"))
def _linkage(inputs: str, spec: MatchSpec, _tables: Tables) -> Linkage:
    return matching.link(_tables, spec)
