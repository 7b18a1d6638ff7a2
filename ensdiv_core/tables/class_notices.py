"""Notices on what is odd in a label's classes."""

from collections.abc import Sequence

import numpy as np

from ensdiv_core.messages import Message
from ensdiv_core.tables.classes import WORDS_FOR_MISSING

SMALL_CLASS = 5
LOPSIDED = 0.85
_STRAY_MARKS = " .,;:!'\"\u00a0\u200b。"


def class_notices(classes: Sequence[str], counts: np.ndarray) -> list[str]:
    notices = _doubtful_classes(classes, counts)
    small = [
        Message("“{name}” ({n})", name=name, n=n)
        for name, n in zip(classes, counts, strict=True)
        if n < SMALL_CLASS
    ]
    if small:
        notices.append(
            Message(
                "These classes have too few rows to be in every fold: {classes}. They are kept, "
                "but their scores mean little. For reliable scores, merge them or add rows.",
                classes=small,
            )
        )
    if (share := counts.max() / counts.sum()) >= LOPSIDED:
        notices.append(
            Message(
                "Always predicting “{largest_class}” is right on {share:.1%} of the rows, so "
                "compare every accuracy with that.",
                largest_class=classes[int(counts.argmax())],
                share=share,
            )
        )
    return notices


def _doubtful_classes(classes: Sequence[str], counts: np.ndarray) -> list[str]:
    """Give notices on classes that may be slips: a second spelling, or a word for "missing"."""
    notices, by_core = list[str](), dict[str, str]()
    for name, count in zip(classes, counts.tolist(), strict=True):
        other = by_core.setdefault(name.strip(_STRAY_MARKS).replace(" ", ""), name)
        if other != name and name.strip(_STRAY_MARKS):
            notices.append(
                Message(
                    "“{first}” and “{second}” are kept as two classes. If they are the same class, "
                    "correct the file.",
                    first=other,
                    second=name,
                )
            )
        if name.lower() in map(str.lower, WORDS_FOR_MISSING):
            notices.append(
                Message(
                    "“{name}”, in {n:# row|# rows}, is kept as a class. If it means that the "
                    "label is missing, empty those cells.",
                    name=name,
                    n=count,
                )
            )
    return notices[:4]
