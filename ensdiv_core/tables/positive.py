"""Which of two classes is the positive one, where the user has not said."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ensdiv_core.tables.classes import as_whole_numbers

_POSITIVE_WORDS = frozenset(  # untranslated
    "positive pos + yes true present 是 有 真 正 正例 阳 阳性 陽性 ja oui sí si да "
    "abnormal anomaly malignant sick ill disease diseased infected cancer tumor tumour fraud "
    "fraudulent fake spam defective faulty churn churned default relapse "
    "异常 恶性 患病 欺诈 故障 流失 违约".split()
)
_NEGATIVE_WORDS = frozenset(  # untranslated
    "negative neg - false absent none 否 假 负 负例 反例 阴 阴性 陰性 nein нет "
    "normal healthy benign control ham legitimate ok 正常 健康 良性 对照 合格".split()
)
# Chinese needs no space after its words of denial.
_DENIAL = re.compile(r"(non|not|no)[\W_]*|([不非未无没])")
_DENIALS_OF_A_THING = ("no", "无", "没")
_WORDS_OF_ABSENCE = frozenset(("free", "no", "non", "not", "without", "negative"))
# One letter tells only beside its opposite: "F" can be false or female, and "N" no or north.
_LETTER_PAIRS = (("n", "y"), ("f", "t"), ("n", "p"))


def default_positive(classes: Sequence[str], y: np.ndarray) -> int | None:
    """Give the class that the names mark as positive, or else the rarer. Only two have one."""
    if len(classes) != 2:
        return None
    named = positive_by_name(classes)
    return int(y.mean() <= 0.5) if named is None else named


def positive_by_name(classes: Sequence[str]) -> int | None:
    """Give the position of the positive one of two classes, or None if the names do not tell."""
    names = [unicodedata.normalize("NFKC", name).strip().casefold() for name in classes]
    if numbers := as_whole_numbers(names):
        # Beside a 2, a 1 is only a code: as often as not, it stands for the healthy rows.
        return numbers.index(1) if sorted(numbers) in ([0, 1], [-1, 1]) else None
    if (pair := tuple(sorted(names))) in _LETTER_PAIRS:
        return names.index(pair[1])
    if {name[-1:] for name in names} == {"+", "-"} and names[0][:-1] == names[1][:-1]:
        return int(names[1].endswith("+"))
    first, second = _leaning(names[0], names[1]), _leaning(names[1], names[0])
    return None if first == second else int(second > first)


def _leaning(name: str, other: str) -> int:
    """Give 1 for a name such as "yes", -1 for one such as "normal" or "no churn", and else 0."""
    if (denial := _DENIAL.match(name)) and name not in _NEGATIVE_WORDS:
        denied = name[denial.end() :]
        if denied in _NEGATIVE_WORDS:
            return 1
        # "No rain" beside "rain" is an absence. "Not paid" beside "paid" may well be the event.
        is_absence = (denial[1] or denial[2]) in _DENIALS_OF_A_THING and other.endswith(denied)
        if not denied or is_absence or denied in _POSITIVE_WORDS:
            return -1
    words = {name, *re.split(r"[\W_]+", name)}
    if words & _POSITIVE_WORDS and words & _WORDS_OF_ABSENCE:  # Such as "disease-free".
        return -1
    return bool(words & _POSITIVE_WORDS) - bool(words & _NEGATIVE_WORDS)
