"""An archive whose member the user has swapped or dropped."""

from ensdiv_core.messages import tr
from ensdiv_core.present.charts.headings import heading
from ensdiv_core.present.charts.style import Chart
from ensdiv_core.search.events import Iteration
from ensdiv_core.search.member import Member


def with_pick(archive: Chart, iteration: Iteration, member: Member | None) -> Chart:
    """Move the mark of the chosen point to `member`. If that is none of the points, remove it."""
    *others, mark = archive.figure.data
    places = [
        (trace, at)
        for trace in others
        for at, position in enumerate(map(int, trace.ids))
        if member
        and iteration.subset(position) == member.subset
        and iteration.points[position]["learner"] == member.learner
    ]
    numbers = archive.numbers[archive.numbers[heading("point")] != mark.name].copy()
    if member is None or not places:
        archive.figure.data = others
        return Chart(archive.figure, numbers)
    trace, at = places[0]
    mark.update({key: [trace[key][at]] for key in ("x", "y", "ids", "customdata")})
    mark.update(name=tr("Your pick"), text=[len(member.subset)])
    numbers.loc[int(trace.ids[at]), heading("point")] = mark.name
    return Chart(archive.figure, numbers)
