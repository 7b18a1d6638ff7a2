"""The user's own picks from a search: a smaller team from the curve, and members by eye."""

from dataclasses import dataclass, replace

import msgspec
import streamlit as st

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.stored import TeamRecipe
from ensdiv_core.messages import Message, paragraph, tr
from ensdiv_core.present.search import features as wording
from ensdiv_core.present.search.sentences import FROM_THE_CURVE
from ensdiv_core.runs.kinds.refits import Refit
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.search.by_eye import Change, TeamByEye, searched_again, team_by_eye
from ensdiv_core.search.events import Iteration
from ensdiv_core.search.result import SearchResult
from pages.parts.common import text, workspace
from pages.parts.last_steps import take_away


@dataclass(frozen=True, eq=False)
class Picks:
    """The user's picks from one run. They are stored, and count only once it has ended."""

    whole: Snapshot

    def _name(self, what: str) -> str:
        return f"search-pick-{self.whole.run.id}-{what}"

    @property
    def taken(self) -> Snapshot:
        """Give the search as it stood at the point of the curve that was clicked."""
        size = None if self.whole.run.is_active else workspace.get(self._name("size"))
        return replace(self.whole, rounds=self.whole.rounds[:size]) if size else self.whole

    @property
    def changes(self) -> list[Change]:
        """Give the changes to the members that are in the team now."""
        result = self.taken.result
        if self.whole.run.is_active or result is None:
            return []
        return [change for change in self._stored() if change.member < result.size]

    def _stored(self) -> list[Change]:
        return msgspec.convert(workspace.get(self._name("changes"), []), list[Change])

    def take(self, size: int) -> None:
        is_whole = self.whole.result is not None and size >= self.whole.result.size
        workspace.keep(self._name("size"), None if is_whole else size)

    def change(self, change: Change) -> None:
        if self._stored()[-1:] != [change]:
            self._keep([*self._stored(), change])

    def undo(self, n_changes: int) -> None:
        """Undo the last of the changes in view. A smaller team hides those to later members."""
        stored, in_view = self._stored(), self.changes
        if len(in_view) != n_changes:  # A double click has reached the button before its redrawing.
            return
        positions = [at for at, change in enumerate(stored) if change in in_view]
        self._keep([change for at, change in enumerate(stored) if at not in positions[-1:]])

    def _keep(self, changes: list[Change]) -> None:
        workspace.keep(self._name("changes"), msgspec.json.decode(msgspec.json.encode(changes)))

    def forget(self) -> None:
        workspace.change({}, forget=[self._name("size"), self._name("changes")])

    @property
    def by_eye(self) -> TeamByEye | None:
        result, changes = self.taken.result, self.changes
        if not (result and changes):
            return None
        team = _by_eye(repr((self.whole.run.id, result.size, changes)), result, changes)
        return None if list(team.members.values()) == result.team else team


@st.cache_resource(max_entries=24, ttl="30m", show_spinner=Message("Scoring your team"))
def _by_eye(key: str, _result: SearchResult, _changes: list[Change]) -> TeamByEye:
    return team_by_eye(_result, _changes)


def notice(picks: Picks) -> None:
    result, team, run_id = picks.taken.result, picks.by_eye, picks.whole.run.id
    is_from_curve, n_changes = len(picks.taken.rounds) < len(picks.whole.rounds), len(picks.changes)
    if result is None or not (n_changes or is_from_curve):
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="picked"):
        if team:
            answer, *grounds = wording.by_eye(team, result)
            st.markdown(f"**{text.plain(answer)}** {text.plain(paragraph(*grounds))}")
        else:
            sentences = []
            if n_changes:
                sentences.append(tr("Your changes leave the members as the search chose them."))
            if is_from_curve:
                sentences.append(FROM_THE_CURVE)
            text.say(paragraph(*sentences))
        if n_changes:
            # With the count in its key, the second half of a double click finds no button.
            key = f"pick-undo-{run_id}-{n_changes}"
            st.button(
                tr("Undo"), key, on_click=picks.undo, args=[n_changes], icon=":material/undo:"
            )
        st.button(tr("Back to the search's team"), f"pick-forget-{run_id}", on_click=picks.forget)


def point_and_actions(picks: Picks, iteration: Iteration, position: int | None) -> None:
    """Show what a clicked point of a member's archive holds, and the buttons for that member."""
    result, member, team = picks.taken.result, iteration.member, picks.by_eye
    if result is None or member >= result.size:
        return
    places, key = team.members if team else range(result.size), f"{picks.whole.run.id}-{member}"
    with st.container(horizontal=True, vertical_alignment="center", key="point"):
        if position is None:
            st.caption(tr("Click a point of the archive to see its features, or to take it."))
        else:
            text.say(wording.point(iteration, position, result))
            learner, subset = str(iteration.points[position]["learner"]), iteration.subset(position)
            if subset:
                st.button(
                    tr("Put it in member {number}'s place", number=member + 1),
                    f"adopt-{key}-{position}",
                    on_click=picks.change,
                    args=[Change(member, learner, subset)],
                    type="primary",
                )
            else:
                st.caption(
                    tr("An earlier ensdiv made this run, and did not keep the points' features.")
                )
        if member in places and len(places) > 1:
            st.button(
                tr("Drop member {number}", number=member + 1),
                f"drop-{key}",
                on_click=picks.change,
                args=[Change(member)],
                icon=":material/close:",
            )
        label = tr("Search again for member {number}", number=member + 1)
        help_ = tr(
            "The ants look for the features that best suit the other members as they are now."
        )
        if team and result.design.settings.is_current and st.button(label, f"again-{key}", help_):
            with st.spinner(tr("The ants are searching")):
                picks.change(searched_again(result, team, member))
            st.rerun()


def take(team: TeamByEye, now: Snapshot, result: SearchResult) -> None:
    st.caption(
        tr(
            "Costs, reasons by feature and the report need held-out predictions, which a team "
            "picked by eye does not have. Its probabilities are calibrated as those of the "
            "search's team are."
        )
    )
    search = SearchCandidate.of(result).with_members(list(team.members.values()))
    source = now.source
    take_away.only_model(Refit(source.file, source.layout, now.task, TeamRecipe.of_search(search)))
