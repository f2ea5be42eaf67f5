"""Options of a model, such as a scene, under which its demands cannot be judged."""

from collections.abc import Mapping
from typing import Any

from locotune.analysis.space import Space
from locotune.core.batch import sweep
from locotune.core.display import amount, listed
from locotune.core.model import Model
from locotune.core.ranges import Range


def set_aside(model: Model) -> tuple[Model, dict[str, Any], list[str]]:
    """The model as its demands are judged; the options that it then lacks; and why."""
    reasons = {name: why for demand in model.demands() for name, why in demand.without.items()}
    bare = model.replace(**dict.fromkeys(reasons)) if reasons else model
    for name, value in model.all_values().items():
        if isinstance(value, Range) and name not in bare.all_values():
            raise ValueError(f"{name} is a range, and recommend cannot choose it. Use tune.")
    return bare, {name: model.options()[name] for name in reasons}, list(reasons.values())


def in_full(space: Space, best: Mapping[str, float], aside: Mapping[str, Any]) -> list[str]:
    """In words, the metrics that the options which were set aside add."""
    bare, notes = space.model.with_values(best), []
    timing: dict[str, Any] = space.timing
    for name, option in aside.items():
        full = bare.replace(**{name: option})
        added = [k for k in full.metrics if not full.lacks(k) and bare.lacks(k)]
        run = sweep(full, space.input_at(best), **timing, metrics=added, progress=False)
        shown = []
        for own in (run[k] for k in added):
            low, high = (amount(float(end), own.attrs["units"]) for end in (own.min(), own.max()))
            shown.append(f"{own.name} {low if low == high else f'{low} to {high}'}")
        notes.append(f"With {option!r}, the answer has {listed(shown)}.")
    return notes
