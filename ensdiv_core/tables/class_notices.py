"""What is odd in a label's classes."""

from collections.abc import Sequence

import numpy as np

SMALL_CLASS = 5
LOPSIDED = 0.85
_STRAY_MARKS = " .,;:!'\"\u00a0\u200b。"


def class_notices(classes: Sequence[str], counts: np.ndarray) -> list[str]:
    notices = _doubtful_classes(classes)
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


def _doubtful_classes(classes: Sequence[str]) -> list[str]:
    """Point out the classes that differ only in spaces or punctuation."""
    notices, by_core = [], dict[str, str]()
    for name in classes:
        other = by_core.setdefault(name.strip(_STRAY_MARKS).replace(" ", ""), name)
        if other != name and name.strip(_STRAY_MARKS):
            notices.append(
                f"“{other}” and “{name}” are kept as two classes. If they are the same class, "
                "correct the file."
            )
    return notices[:4]
