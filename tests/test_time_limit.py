import math

import numpy as np
import pytest

from ensdiv_core.errors import InputError
from ensdiv_core.time_limit import Deadline


@pytest.mark.parametrize("value", [0, -1, math.nan, math.inf, "60", True, [60]])
def test_a_limit_must_be_a_positive_number(value):
    with pytest.raises(InputError, match="seconds above 0"):
        Deadline.after(value)


def test_a_deadline_counts_from_its_start():
    now = [100.0]
    deadline = Deadline.after(np.int64(10), lambda: now[0], spent=1)
    now[0] += 3
    half = deadline.part(0.5)
    assert (deadline.spent, deadline.left, half.left) == (4, 6, 3)
    assert deadline.allows(6) and not deadline.allows(6.1)
    now[0] += 6.9
    assert (deadline.left, deadline.overrun()) == (0, None)
    now[0] += 1.1
    assert deadline.overrun() == "The work took 12.0 s, which is over the time limit of 10 s."


def test_no_limit_allows_anything():
    never = Deadline.after(None).part(0.5)
    assert not never.is_set and never.allows(1e12) and never.overrun() is None
