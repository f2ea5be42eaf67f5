"""`explore`: sliders in a notebook, which redraw a run as they move."""

import io
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from locotune.analysis.space import Space
from locotune.core import clock, display
from locotune.core.batch import simulate
from locotune.core.model import Model, require_model
from locotune.core.parameters import Parameter, Parameterized, is_swept
from locotune.core.ranges import Range

_NOTCHES = 200


def explore(
    model: Model,
    input: Any = None,
    *,
    rate: ArrayLike = 50,
    phase: ArrayLike = 0,
    frame_rate: ArrayLike | None = None,
    variable: str | None = None,
) -> Any:
    """Return an ipywidgets box of sliders, with a run and its metrics that follow them.

    Each parameter that is a `Range` or an array gets a slider, those of a scene, a drag curve, a
    scripted input and the timing included. With none, the model's gains do. The first run stays
    behind in grey. The box has `sliders`, by name, and `tuned`, the model as they now stand.

    Parameters
    ----------
    model, input, rate, phase, frame_rate
        As for `simulate`.
    variable
        The trace to draw. By default, the position, or where a ray lands.
    """
    require_model(model, "explore")
    try:
        import ipywidgets as widgets
    except ImportError as error:
        raise ImportError(
            "explore needs ipywidgets. Install it with: pip install ipywidgets"
        ) from error
    from locotune.plot.live import LivePlot

    timing = {"rate": rate, "phase": phase, "frame_rate": frame_rate}
    space, starts = _space(model, input, timing)
    if space.several:
        raise TypeError("explore takes one input, not a list.")
    sliders = {
        name: _slider(widgets, name, space.parameters[name], span, starts[name])
        for name, span in space.ranges.items()
    }
    picture = widgets.Image(format="png", layout={"max_width": "100%", "object_fit": "contain"})
    numbers = widgets.HTML()
    controls = widgets.VBox([*sliders.values(), numbers], layout={"flex": "0 0 420px"})
    drawn = widgets.VBox([picture], layout={"flex": "1 1 400px", "max_width": "720px"})
    box = widgets.HBox([controls, drawn], layout={"flex_flow": "row wrap"})
    box.sliders = sliders
    metrics = [name for name in model.metrics if not model.lacks(name)]
    traces = [trace.name for trace in model.stepper.traces]
    plot = LivePlot(variable or next(n for n in ("position", "landing", *traces) if n in traces))
    first: dict[str, str] = {}

    def redraw() -> None:
        values = {
            name: min(max(sliders[name].value, span.low), span.high)  # a log slider rounds its ends
            for name, span in space.ranges.items()
        }
        box.tuned = space.model.with_values(values)
        run = space.run_at(values, simulate, metrics=metrics)
        plot.show(run)
        plot.figure.savefig(image := io.BytesIO(), format="png", pil_kwargs={"compress_level": 1})
        picture.value = image.getvalue()
        rows = [["", "now", "at first"]]
        for name in metrics:
            now = display.amount(run[name], run[name].attrs["units"])
            now = "diverged" if run["diverged"] else now
            rows.append([name, now, first.setdefault(name, now)])
        numbers.value = f'<div class="jp-RenderedHTMLCommon">{display.as_html([rows])}</div>'

    def moved(_: object) -> None:
        try:
            redraw()
        except ValueError as error:  # a notebook would hide it in its log
            numbers.value = display.as_html([f"This cannot be run. {error}"])

    redraw()
    for slider in sliders.values():
        slider.observe(moved, "value")
    return box


def _space(model: Model, input: Any, timing: dict[str, Any]) -> tuple[Space, dict[str, float]]:
    """A space with a range for every slider, and where each starts."""
    parts = model.parts() | ({"input_": input} if isinstance(input, Parameterized) else {})
    given = {
        name: clock.PARAMETERS[name].check(v, "explore")
        for name, v in timing.items()
        if v is not None
    }
    for prefix, part in parts.items():
        given |= part.under_prefix(prefix)[1]
    spans = {name: _span(value) for name, value in given.items() if is_swept(value)}
    starts: dict[str, Any] = {}
    if not any(isinstance(span, Range) for span in spans.values()):
        for name, span in model.usual_ranges().items():
            starts[name] = value = spans.get(name, given[name])
            low, high = min(span.low, value), max(span.high, value)
            spans[name] = Range(low, high, log=span.log and low > 0) if high < np.inf else value
    if "input_" in parts:
        input = input.replace(**{name: spans[f"input_{name}"] for name in input.swept_names()})
    timing = {name: spans.get(name, value) for name, value in timing.items()}
    space = Space("explore", model.with_values(spans), input, timing, None)
    return space, space.defaults() | starts


def _span(value: Any) -> Any:
    if isinstance(value, Range):
        return value
    values = np.ravel(value)
    if np.isfinite(values).any():  # a slider cannot reach "no limit"
        values = values[np.isfinite(values)]
    low, high = float(values.min()), float(values.max())
    return Range(low, high, log=high > 20 * low > 0) if low < high else low


def _slider(widgets: Any, name: str, parameter: Parameter, span: Range, start: float) -> Any:
    value = parameter.typed(min(max(start, span.low), span.high))
    common = {
        "value": value,
        "description": name + ("" if parameter.unit == "1" else f" [{parameter.unit}]"),
        "tooltip": parameter.doc,
        "style": {"description_width": "160px"},
        "layout": {"width": "400px"},
    }
    if parameter.kind == "switch":
        return widgets.Checkbox(**common)
    if parameter.kind == "whole":
        return widgets.IntSlider(min=int(span.low), max=int(span.high), **common)
    low, high = np.log10([span.low, span.high]).tolist() if span.log else (span.low, span.high)
    # A browser moves a slider to its nearest notch at once, so one must lie on the start.
    share = float(span.share(value))
    notch = share / math.ceil(share * _NOTCHES) if share > 1e-6 else 1 / _NOTCHES
    kind = widgets.FloatLogSlider if span.log else widgets.FloatSlider
    return kind(min=low, max=high, step=(high - low) * notch, readout_format=".4g", **common)
