"""Bring an earlier format's card up to date. Each step works on plain JSON, and never changes."""

import re
from typing import Any

from ensdiv_core.earlier_sentences import rebuilt_decision
from ensdiv_core.messages import to_data
from ensdiv_core.team_model.model import TeamModel

Json = dict[str, Any]


def up_to_date(card: Json, team: TeamModel, labels: list[Any]) -> Json:
    """`labels` are the classes of the file's estimator."""
    if card["format"] < 2:
        card = _to_format_2(card, team, labels)
    if card["format"] < 4:
        card = _to_format_4(card)
    return card


def _to_format_2(card: Json, team: TeamModel, labels: list[Any]) -> Json:
    """Format 1 lists only a category's 100 commonest values. The encoders know the others."""
    categories = {name: dict.fromkeys(known) for name, known in card["categories"].items()}
    for member in team.members:
        pipeline = getattr(member.trained.model, "model", member.trained.model)
        encoder = pipeline[0].named_transformers_["categories"]
        names = getattr(encoder, "feature_names_in_", [])
        for name, values in zip(names, getattr(encoder, "categories_", []), strict=True):
            categories[name] |= dict.fromkeys(value for value in values if isinstance(value, str))
    options = {
        "decimal": card["decimal"],
        "header_row": int(card["has_header"]),
        "keep_case": card["keep_case"],
    }
    return card | {
        "categories": {name: list(values) for name, values in categories.items()},
        "classes": list(map(str, labels)),
        "layout": layout_from_options(options),
    }


def _to_format_4(card: Json) -> Json:
    """Formats 1 and 2 were trained on tables that were read without factors and bounds."""
    with_thousands = card["layout"].get("with_thousands")
    guessed = [name for name, ends in card["numbers"].items() if _suggest_thousands(ends)]
    names = [*card["numbers"], *card["categories"]]
    return card | {
        "is_literal": with_thousands is None,
        "with_thousands": guessed if with_thousands is None else with_thousands,
        "layout": layout_with_columns(card["layout"], names, card["label"]),
        "decision_message": to_data(rebuilt_decision(card.get("decision", ""))),
    }


def _suggest_thousands(ends: list[float]) -> bool:
    largest = max(map(abs, ends))
    places = 2 if largest >= 1000 else 0
    return largest >= 100 and all(round(end, places) == end for end in ends)


def layout_from_options(options: Json) -> Json:
    """The first models and searches recorded only the reader's choices."""
    header_row = options.get("header_row")
    if header_row is None:
        return {"form": "ARFF" if options.get("encoding") else "Parquet", "decided": options}
    form = "text" if options.get("sheet") is None else "workbook"
    return {"form": form, "decided": options, "lines_above_data": header_row}


def layout_with_columns(layout: Json, features: list[str], label: str) -> Json:
    """Add what the names that the reader made up can tell of a table whose columns are unknown."""
    if layout.get("columns"):
        return layout
    if all(re.fullmatch(r"feature \d+", name) for name in features):
        return layout | {"form": "LIBSVM"}
    if layout["decided"].get("header_row") == 0:
        last = max(int(re.sub(r"\D", "", name)) for name in [*features, label])
        return layout | {"columns": [f"column {number}" for number in range(1, last + 1)]}
    return layout
