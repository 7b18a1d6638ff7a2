"""The user's own picks from a search: a smaller team from the curve, and members by eye."""

from dataclasses import dataclass, replace

import msgspec
import streamlit as st

from ensdiv_core.candidates.searched import SearchCandidate
from ensdiv_core.candidates.trainer import Trainer
from ensdiv_core.present.search import features as wording
from ensdiv_core.present.search import tables as search_tables
from ensdiv_core.runs.kinds.refits import Refit
from ensdiv_core.runs.kinds.searches import Snapshot
from ensdiv_core.search.by_eye import Change, TeamByEye, searched_again, team_by_eye
from ensdiv_core.search.events import Iteration
from ensdiv_core.search.result import SearchResult
from ensdiv_core.team_model.combiner import Combiner
from pages.parts.common import results, text, workspace
from pages.parts.last_steps import take_away


@dataclass(frozen=True, eq=False)
class Picks:
    """They are kept for each run, and count only once it has ended."""

    whole: Snapshot

    def _name(self, what: str) -> str:
        return f"search-pick-{self.whole.run.id}-{what}"

    @property
    def taken(self) -> Snapshot:
        """The search as it stood at the point of the curve that was clicked."""
        size = None if self.whole.run.is_active else workspace.get(self._name("size"))
        return replace(self.whole, rounds=self.whole.rounds[:size]) if size else self.whole

    @property
    def changes(self) -> list[Change]:
        """Those to the members that are in the team now."""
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

    def undo(self) -> None:
        """The last change that is in view. A smaller team hides those to later members."""
        stored, in_view = self._stored(), self.changes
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


@st.cache_resource(max_entries=24, ttl="30m", show_spinner="Scoring your team")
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
            st.markdown(f"**{text.plain(answer)}** {text.plain(' '.join(grounds))}")
        else:
            unchanged = "Your changes leave the members as the search chose them."
            from_curve = (
                f"You took this team from the curve, so it scores a little high. "
                f"{wording.needed(result.features)}"
            )
            text.say(" ".join([unchanged] * bool(n_changes) + [from_curve] * is_from_curve))
        if n_changes:
            # With the count in its key, the second half of a double click finds no button.
            key = f"pick-undo-{run_id}-{n_changes}"
            st.button("Undo", key, on_click=picks.undo, icon=":material/undo:")
        st.button("Back to the search's team", f"pick-forget-{run_id}", on_click=picks.forget)


def point_and_actions(picks: Picks, iteration: Iteration, position: int | None) -> None:
    """What a clicked point of a member's archive holds, and what can be done with that member."""
    result, member, team = picks.taken.result, iteration.member, picks.by_eye
    if result is None or member >= result.size:
        return
    places, key = team.members if team else range(result.size), f"{picks.whole.run.id}-{member}"
    with st.container(horizontal=True, vertical_alignment="center", key="point"):
        if position is None:
            st.caption("Click a point of the archive to see its features, or to take it.")
        else:
            text.say(wording.point(iteration, position, result))
            learner, subset = str(iteration.points[position]["learner"]), iteration.subset(position)
            if subset:
                st.button(
                    f"Put it in member {member + 1}'s place",
                    f"adopt-{key}-{position}",
                    on_click=picks.change,
                    args=[Change(member, learner, subset)],
                    type="primary",
                )
            else:
                st.caption(
                    "An earlier ensdiv made this run, and did not keep the points' features."
                )
        if member in places and len(places) > 1:
            st.button(
                f"Drop member {member + 1}",
                f"drop-{key}",
                on_click=picks.change,
                args=[Change(member)],
                icon=":material/close:",
            )
        help_ = "The ants look for the features that best suit the other members as they are now."
        if team and st.button(f"Search again for member {member + 1}", f"again-{key}", help_):
            with st.spinner("The ants are searching"):
                picks.change(searched_again(result, team, member))
            st.rerun()


def members(team: TeamByEye, result: SearchResult) -> None:
    results.show(search_tables.members_by_eye(team, result), "members-by-eye")


def take(team: TeamByEye, now: Snapshot, result: SearchResult) -> None:
    st.caption(
        "Costs, reasons by feature and the report need held-out predictions, which a team picked "
        "by eye does not have. Its probabilities are calibrated as those of the search's team are."
    )
    search = SearchCandidate.of(result).with_members(list(team.members.values()))
    source, alone = now.source, Combiner.equal("soft", 1)
    refit = Refit(source.file, source.layout, now.task, Trainer(), [search], alone)
    left, right = take_away.columns()
    below = st.container()
    with left:
        take_away.model(refit.start(workspace.store(), workspace.owner()), right, below)
