"""`tune` beside a full grid, on each family of models."""

import pytest

import locotune as lt
import tuning as benchmark


@pytest.mark.parametrize("name", benchmark.grid_cases())
def test_tune_matches_a_full_grid_with_a_twentieth_of_its_sets(name, monkeypatch):
    model, input, wish = benchmark.grid_cases()[name]
    grid, run, sets = benchmark.best_of_grid(model, input, wish), lt.batch.Job.run, []

    def counting(job, grid, progress):
        arrays = run(job, grid, progress)
        sets.append(arrays["diverged"].size)
        return arrays

    monkeypatch.setattr(lt.batch.Job, "run", counting)
    best = lt.tune(model, input, robust=False, **wish)
    assert benchmark.gain_over(grid, best, wish) > -0.01
    assert best.evaluations <= sum(sets) < 0.05 * 60**3
