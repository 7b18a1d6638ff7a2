"""The files to match, and how their columns correspond. Choices' names start with `match`."""

import json

import pandas as pd
import streamlit as st

from ensdiv_core.records.linkage import Linkage, find_ids, make_linkage, pair_by_name
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.samples import PRODUCTS
from pages.parts import table, text, workspace

FILES = {
    "a": "First table",
    "b": "Second table; without it, the first is deduplicated",
    "known": "Known matches: two columns of ids, and perhaps a third of 1 or 0",
}
_SAMPLE_MEMBERS = 5


def files() -> dict[str, list[str]]:
    """For each of `FILES` that is there, its name and digest."""
    return workspace.get("match-files", {})


def name() -> str:
    return " and ".join(file for side, (file, _) in sorted(files().items()) if side != "known")


def is_ready() -> bool:
    return {"a", "known"} <= set(files())


def _keep(chosen: dict[str, list[str]]) -> None:
    """Choices named `match-input` belong to one set of files."""
    workspace.forget("match-input")
    workspace.keep("match-files", chosen)


def uploaders() -> None:
    for column, (side, label) in zip(st.columns(3), FILES.items(), strict=True):
        with column, st.container(key=f"upload-{side}"), text.explained():
            if file := st.file_uploader(
                label, key=f"match-{side}-{st.session_state.setdefault('uploads', 0)}"
            ):
                digest = workspace.put_file(file.getvalue())
                _read(digest)
                _keep(files() | {side: [file.name, digest]})
                st.session_state.uploads += 1
                st.rerun()
            if side in files():
                file_name, digest = files()[side]
                others = {key: kept for key, kept in files().items() if key != side}
                words = text.plain(f"{file_name}: {len(_read(digest).frame):,} rows")
                st.button(
                    words,
                    f"remove-{side}",
                    "Remove it",
                    _keep,
                    (others,),
                    type="tertiary",
                    icon=":material/close:",
                )


def sample() -> None:
    def use() -> None:
        _keep(
            {
                side: [path.name, workspace.put_file(path.read_bytes())]
                for side, path in PRODUCTS.items()
            }
        )
        workspace.keep("match-input-members", _SAMPLE_MEMBERS)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Try a sample", "sample-products", on_click=use)
        st.caption("Two shops' lists of 200 made-up goods, simulated by ensdiv's own generator.")


def choose() -> Linkage:
    tables = {side: _read(digest) for side, (_, digest) in files().items()}
    a, b, known = tables["a"], tables.get("b"), tables["known"]
    guess = _ids(json.dumps(files()), a, b, known)
    completeness = workspace.segments(
        "The list holds",
        "match-input-complete",
        {"all": "Every match", "some": "Only some"},
        help="If it holds every match, all other pairs are non-matches. If not, a pair counts as a "
        "non-match only where one of its records is listed with another. A list that labels "
        "non-matches itself is taken as it is.",
    )
    with (
        st.popover("Columns", icon=":material/link:", key="match-pairing"),
        st.container(width=520),
    ):
        sides = {"First table's id": a} | ({"Second table's id": b} if b else {})
        with st.container(horizontal=True):
            ids = [
                workspace.select(label, f"match-input-id-{n}", {c: c for c in side.frame}, guess[n])
                for n, (label, side) in enumerate(sides.items())
            ]
        fields = _fields(a, b, (ids[0], ids[-1]))
    return _linkage(
        json.dumps(files()), completeness == "all", (ids[0], ids[-1]), fields, a, b, known
    )


def _fields(a: Table, b: Table | None, ids: tuple[str, str]) -> dict[str, str]:
    name = f"match-input-fields-{ids}"
    paired = workspace.get(name, pair_by_name(a, b, ids))
    own, others = (
        [c.name for c in t.columns if c.name != i and not c.is_index]
        for t, i in zip((a, b or a), ids, strict=True)
    )
    if b is None:
        chosen = st.multiselect(
            "Columns to compare", own, **workspace.widget(f"{name}-one", list(paired), own)
        )
        return {column: column for column in chosen}
    key = f"pairing-{hash((json.dumps(files()), ids, tuple(paired.items())))}"

    def edited() -> None:
        changes = {
            own[int(row)]: cells["Second"]
            for row, cells in st.session_state[key]["edited_rows"].items()
        }
        workspace.keep(
            name, {first: second for first, second in (paired | changes).items() if second}
        )

    st.data_editor(
        pd.DataFrame({"First": own, "Second": [paired.get(column) for column in own]}, dtype="str"),
        hide_index=True,
        column_config={
            "First": "Column of the first",
            "Second": st.column_config.SelectboxColumn("is compared with", options=others),
        },
        disabled=["First"],
        key=key,
        on_change=edited,
    )
    return paired


def _read(digest: str) -> Table:
    return table.read(digest, Options(keep_case=True))


@st.cache_resource(max_entries=8, ttl="1h", show_spinner=False)
def _ids(files: str, _a: Table, _b: Table | None, _known: Table) -> tuple[str, str]:
    return find_ids(_a, _b, _known)


@st.cache_resource(max_entries=8, ttl="1h", show_spinner="Checking the ids")
def _linkage(
    files: str,
    is_complete: bool,
    ids: tuple[str, str],
    fields: dict[str, str],
    _a: Table,
    _b: Table | None,
    _known: Table,
) -> Linkage:
    return make_linkage(_a, _b, _known, is_complete, ids, fields)
