"""The headings of a chart's numbers, where those are our own ids. In English they stay the ids."""

import pandas as pd

from ensdiv_core.messages import Message, tr
from ensdiv_core.present.scores import PROTOCOL_NAMES

_IDS = (
    Message("accuracy", "heading"),
    Message("balanced_accuracy", "heading"),
    Message("precision", "heading"),
    Message("recall", "heading"),
    Message("f1", "heading"),
    Message("score", "heading"),
    Message("cost", "heading"),
    Message("hits", "heading"),
    Message("misses", "heading"),
    Message("false_alarms", "heading"),
    Message("cut_off", "heading"),
    Message("threshold", "heading"),
    Message("share_flagged", "heading"),
    Message("rows", "heading"),
    Message("observed", "heading"),
    Message("predicted", "heading"),
    Message("true", "heading"),
    Message("times_drawn", "heading"),
    Message("weight", "heading"),
    Message("missed", "heading"),
    Message("depth", "heading"),
    Message("likeness", "heading"),
    Message("vote", "heading"),
    Message("disagreement", "heading"),
    Message("dissimilarity", "heading"),
    Message("q", "heading"),
    Message("sc", "heading"),
    Message("point", "heading"),
    Message("size", "heading"),
    Message("learner", "heading"),
    Message("features", "heading"),
    Message("steadiness", "heading"),
    Message("team_score", "heading"),
    Message("team", "heading"),
    Message("member", "heading"),
    Message("members", "heading"),
    Message("columns", "heading"),
    Message("on_front", "heading"),
    Message("data", "heading"),
    Message("method", "heading"),
    Message("protocol", "heading"),
    Message("mean_rank", "heading"),
    Message("critical_difference", "heading"),
)
_HEADINGS = {each.english: each for each in _IDS}
_PROTOCOLS = PROTOCOL_NAMES | {"published": Message("published")}


def headed(numbers: pd.DataFrame) -> pd.DataFrame:
    """Translate the headings of a table in which no column has a name that a user gave."""
    if "protocol" in numbers:
        protocols = {id_: str(name) for id_, name in _PROTOCOLS.items()}
        numbers = numbers.replace({"protocol": protocols})
    index_name = numbers.index.name and heading(numbers.index.name)
    return numbers.rename(columns=heading).rename_axis(index_name)


def heading(id_: str) -> str:
    """Translate one heading. A setting, such as alpha, keeps the name under which it is typed."""
    if id_.endswith("_seed_sd"):
        return tr("{score}_seed_sd", score=heading(id_.removesuffix("_seed_sd")))
    if id_.endswith("_sd"):
        return tr("{score}_sd", score=heading(id_.removesuffix("_sd")))
    return str(_HEADINGS.get(id_, id_))
