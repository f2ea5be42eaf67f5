"""Past a million rows or so, lag's table is kept small by summing several rows as one."""

import pytest

import locotune as lt
from cases import waving


def test_a_run_too_long_for_the_full_table_has_the_same_lag():
    hand, motion = lt.PDHand(frequency=[2, 10, 100]), waving(seconds=30, lost=[(9, 9.5)])
    result = lt.sweep(hand, motion, rate=[1e4, 1e5], metrics="lag", progress=False).lag
    assert result.sel(rate=1e5).values == pytest.approx(result.sel(rate=1e4).values, rel=0.02)
