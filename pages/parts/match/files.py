"""The files to match, and how each is read. Choices' names start with `match`."""

from dataclasses import replace
from functools import partial

import streamlit as st

from ensdiv_core.errors import InputError
from ensdiv_core.messages import Message, joined, tr
from ensdiv_core.tables.options import Options
from ensdiv_core.tables.reading import Table
from ensdiv_core.tables.samples import PRODUCTS
from ensdiv_core.workflows.matching import Tables
from pages.parts.common import reading, table, text, widgets, workspace

FILES = {
    "a": Message("First table"),
    "b": Message("Second table (leave it out to find duplicates)"),
    "known": Message("Known matches, if you have any"),
}
COMPLETENESS = "match-input-complete"


def files() -> dict[str, list[str]]:
    """Give the name and digest of each of `FILES` that is there."""
    return workspace.get("match-files", {})


def name() -> Message:
    return joined(file for side, (file, _) in sorted(files().items()) if side != "known")


def is_ready() -> bool:
    return "a" in files()


def _keep(chosen: dict[str, list[str]]) -> None:
    """Store the files, and forget the choices that were made for those that have gone.

    How a file is read belongs to it, and the columns and the threshold to one pair of tables.
    That a list is complete holds only for that list with those tables.
    """
    changed = [side for side in FILES if chosen.get(side) != files().get(side)]
    outdated = workspace.names(*map(_reading_prefix, changed))
    if changed:
        outdated += workspace.names(COMPLETENESS)
    if "a" in changed or "b" in changed:
        outdated += workspace.names("match-input-id", "match-input-fields")
        outdated += workspace.names("match-threshold", "match-one-to-one")
    workspace.change({"match-files": chosen}, forget=outdated)


def _remove(side: str) -> None:
    _keep({other: file for other, file in files().items() if other != side})


def uploaders() -> None:
    columns = zip(FILES, st.columns(3), strict=True)
    places = {side: column.container(key=f"upload-{side}") for side, column in columns}
    help_texts = {
        "known": tr(
            "Two columns of ids. A third may hold 1 for a match, and 0 for a pair that is no "
            "match. The answers that you download here are such a list."
        )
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
                if side != "known"
            }
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(tr("Try a sample"), "sample-products", on_click=use)
        st.caption(tr("It has two shops' lists of 200 goods, simulated by ensdiv's own generator."))


def _reading_prefix(side: str) -> str:
    return f"match-files-{side}-read-"


def _options(side: str) -> Options:
    return replace(
        reading.stored_options(_reading_prefix(side)), keep_case=True, holds_records=side != "known"
    )


def _read(side: str) -> Table:
    return table.read(files()[side][1], _options(side))


def tables() -> Tables:
    read = {side: _read(side) for side in files()}
    return Tables(read["a"], read.get("b"), [read["known"]] if "known" in read else [])


def cache_key() -> str:
    """Describe the files and how they are read."""
    return repr([(side, digest, _options(side)) for side, (_, digest) in files().items()])
