"""`check`: known traps of a model, in plain words and with the numbers."""

import dataclasses
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, overload

from locotune.analysis.space import require_one_set
from locotune.core import clock
from locotune.core.batch import sweep
from locotune.core.display import Block, Shown
from locotune.core.inputs import labelled
from locotune.core.model import Model, require_model
from locotune.core.traps import Case, Finding, TrapWarning


class Findings(Shown, Sequence[Finding]):
    """A list of `Finding`, which is empty when all is well. Index it by place or by name."""

    def __init__(self, subject: str, findings: list[Finding]) -> None:
        self._subject, self._findings = subject, findings

    @property
    def names(self) -> list[str]:
        """The name of each trap that was found."""
        return [finding.name for finding in self]

    @overload
    def __getitem__(self, key: int | str) -> Finding: ...
    @overload
    def __getitem__(self, key: slice) -> Sequence[Finding]: ...
    def __getitem__(self, key: int | str | slice) -> Finding | Sequence[Finding]:
        if isinstance(key, str):
            return {finding.name: finding for finding in self._findings}[key]
        return self._findings[key]

    def __contains__(self, item: object) -> bool:
        return item in self.names or item in self._findings

    def __iter__(self) -> Iterator[Finding]:
        return iter(self._findings)

    def __len__(self) -> int:
        return len(self._findings)

    def _blocks(self) -> list[Block]:
        count = f"{len(self) or 'no'} known trap{'s' * (len(self) > 1)}"
        return [f"{self._subject}: {count}.", *(f"{f.name}: {f.text}" for f in self)]


def check(
    model: Model, input: Any = None, *, rate: float = 50, frame_rate: float | None = None
) -> Findings:
    """Look for known traps in a model at a physics rate, and explain each with its numbers.

    Parameters
    ----------
    model, input
        As for `sweep`, with one value for each parameter. Of several inputs, a trap that not all
        give alike is listed for each, after its label.
    rate
        Physics steps per second.
    frame_rate
        The display's rate. By default, a rate that suits no common display is held against 90 Hz,
        or 60 Hz for a 2D model.
    """
    require_model(model, "check")
    require_one_set(model, input, "check")
    rate = clock.PARAMETERS["rate"].check_scalar(rate, "check")
    if frame_rate is not None:
        frame_rate = clock.PARAMETERS["frame_rate"].check_scalar(frame_rate, "check")
    subject = f"{type(model).__name__} at {rate:g} Hz on"
    if (inputs := labelled(input)) is None:
        origin, findings = _findings(model, input, rate, frame_rate)
        used = model.used(input)
        return Findings(f"{subject} {origin}{f' ({used})' if used else ''}", findings)
    each = {label: _findings(model, one, rate, frame_rate)[1] for label, one in inputs.items()}
    common = [f for f in next(iter(each.values())) if all(_holds(own, f) for own in each.values())]
    rest = [
        dataclasses.replace(finding, text=f"[{label}] {finding.text}")
        for label, own in each.items()
        for finding in own
        if not _holds(common, finding)
    ]
    return Findings(f"{subject} {len(inputs)} input{'s' * (len(inputs) > 1)}", common + rest)


def _holds(findings: list[Finding], finding: Finding) -> bool:
    return any(other.text == finding.text for other in findings)


def _findings(
    model: Model, input: Any, rate: float, frame_rate: float | None
) -> tuple[str, list[Finding]]:
    with warnings.catch_warnings(action="ignore", category=TrapWarning):  # it becomes a finding
        result = sweep(model, input, rate=rate, progress=False)
    findings = list(model.traps(Case(model, input, rate, frame_rate, result)))
    if result["diverged"] and not any("unstable" in finding.name for finding in findings):
        text = "The run blows up: its state is not finite, or a speed passes 1,000 m/s."
        findings.insert(0, Finding("diverged", text, {}))
    return result.attrs["input"], findings
