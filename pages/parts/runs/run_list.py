"""The list of the visitor's runs, from which one is opened."""

from collections.abc import Callable, Sequence

import streamlit as st

from ensdiv_core.messages import Message, tr
from ensdiv_core.runs.overview import outcome, titles
from ensdiv_core.runs.store import Run
from pages.parts.common import language, text, widgets
from pages.parts.common.choices import Select

_REFRESH_SECONDS = 3
_MAX_IN_VIEW, _HEIGHT = 4, 290


def draw(listed: Callable[[], Sequence[Run]], runs: Sequence[Run]) -> Run:
    """Draw the list, and give the open run. While any is under way, `listed` is called again."""
    names = titles(runs)
    choice = Select("runs-open", Message("Your runs"), runs[0].id, names)
    opened, is_long = choice.value, len(runs) > _MAX_IN_VIEW

    @language.fragment(run_every=_REFRESH_SECONDS if any(run.is_active for run in runs) else None)
    def refresh() -> None:
        now = listed()
        if choice.value != opened or _states(now) != _states(runs):
            st.rerun()
        with (
            st.container(border=True, height=_HEIGHT if is_long else "content"),
            widgets.tied(choice.name, opened, choice.keep, names) as tie,
        ):
            st.radio(
                str(choice.label),
                list(names),
                list(names).index(opened),
                lambda run_id: f"**{text.plain(names[run_id])}**",
                captions=[text.plain(outcome(run)) for run in now],
                label_visibility="collapsed",
                width="stretch",
                **tie,
            )

    refresh()
    if is_long:
        st.caption(
            tr("There are {n:,} runs. Scroll in the list to see the older ones.", n=len(runs))
        )
    st.markdown(tr("The open run is **{title}**.", title=text.plain(names[opened])))
    return next(run for run in runs if run.id == opened)


def _states(runs: Sequence[Run]) -> list[tuple[str, str]]:
    return [(run.id, run.state) for run in runs]
