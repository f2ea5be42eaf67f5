"""The report of `recommend`: one page, with its pictures inside it."""

import base64
import io
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from locotune import export, plot
from locotune.analysis.recommending.aside import set_aside
from locotune.analysis.recommending.halves import one_set, speeds
from locotune.core.axes import label
from locotune.core.batch import simulate
from locotune.core.display import amount
from locotune.core.inputs import labelled
from locotune.core.model import Model

_MOST_TAKES = 6  # that are drawn
_ZOOM = 1.0  # s
_BINS = 400
_COLOURS = {"default": "0.55", "recommended": "C0"}


def page(answer: Any) -> str:
    inputs = labelled(answer.input) or ({} if answer.input is None else {"": answer.input})
    demands = answer.model.demands()
    model, script = one_set(set_aside(answer.model)[0]), _script(answer)

    def tradeoffs(figure: Figure) -> None:
        for demand, ax in zip(
            demands, figure.subplots(1, len(demands), squeeze=False).flat, strict=True
        ):
            plot.tradeoff(answer, demand.pose, ax=ax)

    variables = {
        "answer": answer,
        "name": type(model).__name__,
        "gains": [
            (k, amount(v), answer.tradeoff[k].attrs["units"]) for k, v in answer.parameters.items()
        ],
        "takes": list(_takes(model, answer, dict(list(inputs.items())[:_MOST_TAKES]))),
        "more_takes": max(len(inputs) - _MOST_TAKES, 0),
        "tradeoff": _picture(tradeoffs, 3.3),
        "before_after": inputs and _picture(lambda f: _before_after(f, model, answer, inputs), 5),
        "participants": answer.each is not None
        and _picture(lambda figure: plot.participants(answer, ax=figure.subplots()), 3.3),
        "script_name": script[0],
        "script": script[1],
        "script_link": _inline("text/plain", script[1].encode()),
    }
    template = Path(__file__).with_name("report.html").read_text("utf-8")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(template).render(variables) + "\n"


def _inline(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _picture(draw: Callable[[Figure], object], height: float) -> str:
    figure = Figure(figsize=(9, height), dpi=170, layout="constrained")
    draw(figure)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # of a file's name
        figure.savefig(image := io.BytesIO(), format="png")
    return _inline("image/png", image.getvalue())


def _script(answer: Any) -> tuple[str, str]:
    """Its file's name and its text; or no name, and why there is none."""
    engine = export.scripts.engine_of(answer.model)
    suffix = export.scripts.SUFFIXES[engine] if answer.model.component(engine) else ".txt"
    file = Path(f"Recommended{type(answer.model).__name__}{suffix}")
    try:
        return file.name, export.SCRIPTS[file.suffix](answer, file)
    except ValueError as error:  # it failed, or a parameter has a value for each condition
        return "", str(error)


def _run(model: Model, answer: Any, input: Any) -> xr.Dataset:
    """At the lowest rate."""
    known = answer.metrics.attrs | dict(answer.metrics.coords.variables)
    timing: dict[str, Any] = {
        k: float(np.min(known[k])) for k in {"rate", "frame_rate"} & set(known)
    }
    return simulate(model, input, progress=False, **timing)


def _takes(model: Model, answer: Any, inputs: dict[Any, Any]) -> Iterator[dict[str, Any]]:
    for name, input in inputs.items():
        run = _run(model, answer, input)
        move, turn = (speeds(run, pose) for pose in ("position", "rotation"))
        facts = [
            f"{float(run['time'][-1]):.3g} s",
            *filter(None, [model.used(input)]),
            f"{_rms(move):.2g} m/s rms, and {np.nanmax(move, initial=0):.3g} at most",
            f"{_rms(turn):.2g} rad/s rms, and {np.nanmax(turn, initial=0):.3g} at most",
        ]

        def draw(figure: Figure, time: Any = run["time"].values, own: Any = (move, turn)) -> None:
            axes = figure.subplots(2, sharex=True)
            for ax, values, text in zip(axes, own, ("speed [m/s]", "spin [rad/s]"), strict=True):
                ax.plot(*_peaks(time, values), linewidth=0.9)
                ax.set(ylabel=text, ylim=(0, None))
                ax.margins(x=0)
            axes[1].set_xlabel("time [s]")

        title = str(name) if name != "" else run.attrs["input"]
        yield {"title": title, "facts": facts, "picture": _picture(draw, 2.7)}


def _rms(values: Any) -> float:
    known = values[np.isfinite(values)]
    return float(np.sqrt(np.mean(known**2))) if len(known) else 0.0


def _peaks(time: Any, values: Any) -> tuple[Any, Any]:
    """Of a long take, the greatest value in each sliver of the picture."""
    edges = np.unique(np.linspace(0, len(time), _BINS, endpoint=False).astype(np.intp))
    return time[edges], np.fmax.reduceat(values, edges)


def _before_after(figure: Figure, model: Model, answer: Any, inputs: dict[Any, Any]) -> None:
    """The errors over the first take, and the path in its fastest second."""
    input = next(iter(inputs.values()))
    usual = model.with_values({k: answer.before.attrs[k] for k in answer.parameters})
    runs = {k: _run(own, answer, input) for k, own in zip(_COLOURS, (usual, model), strict=True)}
    runs = {name: run for name, run in runs.items() if not run["diverged"]} or runs
    axes = figure.subplot_mosaic([["position_error", "angle_error"], ["path", "path"]])
    time, first = runs[next(iter(runs))]["time"].values, next(iter(runs.values()))
    for error in ("position_error", "angle_error"):
        for name, run in runs.items():
            axes[error].plot(*_peaks(time, run[error].values), color=_COLOURS[name], linewidth=0.8)
        axes[error].set(xlabel="time [s]", ylabel=label(first[error]), ylim=(0, None))
        axes[error].margins(x=0)

    span = max(int(np.searchsorted(time, _ZOOM)), 2)
    busy = np.convolve(np.nan_to_num(speeds(first, "position")), np.ones(span), "valid")
    rows = slice(start := int(busy.argmax()), start + span)
    target = first["target_position"].values[rows]
    axis = int(np.nan_to_num(np.fmax.reduce(target) - np.fmin.reduce(target)).argmax())
    for name, run in runs.items():
        axes["path"].plot(
            time[rows], run["position"].values[rows, axis], color=_COLOURS[name], label=name
        )
    axes["path"].plot(time[rows], target[:, axis], "k--", linewidth=0.8, label="target")
    axes["path"].set(xlabel="time [s], in the fastest second", ylabel=f"{'xyz'[axis]} [m]")
    axes["path"].margins(x=0)
    figure.legend(ncols=3, loc="outside upper center", frameon=False)
