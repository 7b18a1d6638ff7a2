"""What every kind of run shares on a page: starting it, its progress, and its end."""

import time
from collections.abc import Callable
from functools import partial

import streamlit as st

from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.settings import differing
from ensdiv_core.runs import overview, queue
from ensdiv_core.runs.kinds import is_automatic, is_current
from ensdiv_core.runs.store import Run
from pages.parts.common import language, refresh, text, verdict, workspace
from pages.parts.common.downloads import Look

QUICK_SECONDS, REFRESH_SECONDS, WAITING_SECONDS = 0.3, 0.6, 2
# Each drawing of a run's charts takes time from the run itself.
LIVE_PAUSE_SECONDS = 0.6
# Drawing a whole page takes time from the run that it waits for.
REDRAW_SECONDS = 1.5
SHORT_RUN_SECONDS = 5


def own(**equal: str) -> list[Run]:
    """Give the visitor's runs, newest first. The store's owner sees everyone's."""
    return workspace.store().runs(owner=workspace.owner() or None, **equal)


def latest(kind: str, subject: str) -> Run | None:
    """Pick the run to show for this data: the one last started here, or else the newest."""
    on_subject = workspace.store().runs(owner=workspace.owner(), kind=kind, subject=subject)
    preferred = workspace.get(f"{kind}-run")
    return next(
        (run for run in on_subject if run.id == preferred), on_subject[0] if on_subject else None
    )


def start_button(
    run: Run | None, submission: Callable[[], queue.Submission], is_primary: bool = True
) -> None:
    look: Look = "primary" if is_primary else "secondary"
    if st.button(tr("Start"), "start", type=look, disabled=bool(run and run.is_active)):
        store, wanted, owner = workspace.store(), submission(), workspace.owner()

        def submit() -> dict[str, str]:
            started = queue.submit(store, wanted, owner)
            return {f"{started.kind}-run": started.id}

        workspace.change_after(submit)
        st.rerun()


def follow(run: Run, draw: Callable[[Run], None]) -> None:
    """Draw a run, and again and again while it is under way."""
    pause = {"running": LIVE_PAUSE_SECONDS, "queued": WAITING_SECONDS}.get(run.state)

    def draw_latest() -> None:
        with text.explained():
            now = workspace.store().run(run.id)
            if now.state != run.state:
                st.rerun()  # The rest of the page depends on the state too.
            draw(now)

    refresh.repeat(draw_latest, pause)


def wait_for(run: Run, progress: Callable[[], object] = lambda: None, key: str = "") -> None:
    """Show the state of a run whose results the page needs.

    While it is under way, the page is drawn again whenever `progress` gives something new.
    """
    at_start, drawn_at = progress(), time.monotonic()
    while_running = QUICK_SECONDS if run.worked < SHORT_RUN_SECONDS else REDRAW_SECONDS
    every = {"running": while_running, "queued": REFRESH_SECONDS}.get(run.state)

    @language.fragment(run_every=every)
    def draw_state() -> None:
        with text.explained():
            now = workspace.store().run(run.id)
            is_due = time.monotonic() - drawn_at > REDRAW_SECONDS
            if now.state != run.state or (is_due and progress() != at_start):
                st.rerun()
            state(now, None, key=key or f"{run.kind}-state")

    draw_state()


def state(run: Run, outcome: str | None, key: str = "run-state") -> None:
    """Show a run's progress or, once it has ended, its outcome and a way on if it was cut short."""
    store = workspace.store()
    if run.state == "done" and not outcome:
        st.empty()  # It keeps the places of the charts below, which would be drawn anew.
        return
    with st.container(horizontal=True, vertical_alignment="center", key=key, wrap=False):
        if run.is_active:
            st.progress(min(1.0, run.share), text.plain(queue.status(store, run)))
            action(
                "stop",
                tr("Stop"),
                run,
                tr("What is finished is kept."),
                "stop",
                partial(store.end, run, "stopped"),
            )
            return
        text.say(paragraph(None if run.state == "done" else run.ending, outcome))
        if run.state == "done":
            return
        if not is_current(run):
            repeat_button(run)
        elif action("resume", tr("Resume"), run, None, "play_arrow"):
            queue.resume(store, run)
            st.rerun()


def repeat_button(run: Run) -> None:
    """Offer a run of an earlier method anew, where another could be resumed or extended."""
    help_ = tr("An earlier version of the method made this run. It is kept, and a new one starts.")
    if st.button(tr("Repeat"), f"repeat-anew-{run.id}", help_, icon=":material/replay:"):
        repeated = queue.repeat(workspace.store(), run)
        workspace.change({f"{run.kind}-run": repeated.id, "runs-open": repeated.id})
        st.rerun()


def answer(run: Run, lead: str, details: str) -> None:
    """Show a run's state and, once it has ended, the page's answer."""
    state(run, None)
    with st.container():
        if not run.is_active:
            with verdict.card(lead):
                text.say(details)


def action(
    name: str,
    label: str,
    run: Run,
    help: str | None,
    icon: str,
    on_click: Callable[[], None] | None = None,
) -> bool:
    """Draw a button for this very run. Once another is shown, a late click on it does nothing."""
    # A page can show a search and a training at once.
    with st.container(
        key=f"{name}-{run.kind}" if is_automatic(run.kind) else name, width="content"
    ):
        return st.button(
            label,
            f"{name}-{run.id}",
            text.translated(help),
            on_click,
            icon=f":material/{icon}:",
        )


def other_settings(run: Run, now: dict[str, str]) -> None:
    """Say so if the run that is shown was not made with the settings that are shown."""
    with st.container(key="other-settings"):
        if differences := differing(overview.settings(run), now):
            other = Message(
                "The run below has other settings than those above. {differences}.",
                differences=differences,
            )
            way_on = None if run.is_active else Message("Press Start to use the present ones.")
            st.info(text.plain(paragraph(other, way_on)), icon=":material/history:")


def reminder() -> None:
    if started := [run for run in own() if not is_automatic(run.kind)]:
        if n_active := sum(run.is_active for run in started):
            label = tr(
                "Go back to your runs ({n} in all, {n_active} under way)",
                n=len(started),
                n_active=n_active,
            )
        else:
            label = tr("Go back to your runs ({n} in all, none under way)", n=len(started))
        st.page_link("pages/runs.py", label=label, icon=":material/history:")
