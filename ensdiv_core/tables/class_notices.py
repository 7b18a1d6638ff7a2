"""What is odd in a label's classes."""

from collections.abc import Sequence

import numpy as np

from ensdiv_core.words import counted

SMALL_CLASS = 5
LOPSIDED = 0.85
_STRAY_MARKS = " .,;:!'\"\u00a0\u200b。"
_WORDS_FOR_MISSING = ("na", "n/a", "#n/a", "<na>", "nan", "null", "\\n")


def class_notices(classes: Sequence[str], counts: np.ndarray) -> list[str]:
    notices = _doubtful_classes(classes, counts)
    small = [f"“{name}” ({n})" for name, n in zip(classes, counts, strict=True) if n < SMALL_CLASS]
    if small:
        notices.append(
            f"These classes have too few rows to be in every fold: {', '.join(small)}. They are "
            "kept, but their scores mean little. For reliable scores, merge them or add rows."
        )
    if (share := counts.max() / counts.sum()) >= LOPSIDED:
        notices.append(
            f"Always predicting “{classes[int(counts.argmax())]}” is right on {share:.1%} of the "
            "rows, so compare every accuracy with that."
        )
    return notices


def _doubtful_classes(classes: Sequence[str], counts: np.ndarray) -> list[str]:
    """Classes that may be slips: another spelling of a class, or a word for "missing"."""
    notices, by_core = [], dict[str, str]()
    for name, count in zip(classes, counts.tolist(), strict=True):
        other = by_core.setdefault(name.strip(_STRAY_MARKS).replace(" ", ""), name)
        if other != name and name.strip(_STRAY_MARKS):
            notices.append(
                f"“{other}” and “{name}” are kept as two classes. If they are the same class, "
                "correct the file."
            )
        if name.lower() in _WORDS_FOR_MISSING:
            notices.append(
                f"“{name}”, in {counted(count, 'row')}, is kept as a class. If it means that the "
                "label is missing, empty those cells."
            )
    return notices[:4]
