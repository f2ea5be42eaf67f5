"""Seeded climbing tunings keep their scores, and seeded fits are honest."""

import numpy as np
import pytest

import answers as benchmark


@pytest.mark.timeout(600)
def test_sets_near_a_climbing_answer_keep_its_score():
    shares = np.array([benchmark.kept(seed)[1] for seed in range(benchmark.TUNINGS)])
    assert np.median(shares, axis=1).min() >= 0.95
    assert np.quantile(shares, 0.05, axis=1).min() >= 0.85


@pytest.mark.timeout(900)
def test_fits_hold_their_truth_or_doubt_it():
    verdicts = [v for seed in range(benchmark.FITS) for v in benchmark.fitted(seed)[1].values()]
    stated = [v.held for v in verdicts if v.held is not None]
    assert len(stated) > 0.8 * len(verdicts)  # doubting everything would be no answer either
    assert np.mean(stated) >= 0.9
    assert [v for v in verdicts if v.off > 0.1 and not v.doubted] == []
