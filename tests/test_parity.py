"""The engine traces, and that the script which checks them can fail."""

import json
import shutil

import pytest

from validation import parity


@pytest.mark.parametrize("kind", parity.KINDS)
def test_traces_agree_with_the_engine(backend, kind, capsys):
    assert parity.main(["--kind", kind]) == 0, capsys.readouterr().out


def test_traces_of_recorded_hands_agree_with_the_engine(backend, shared):
    traces = sorted(shared.glob("engine-traces/physx/hand_recorded_*.json"))
    assert [parity.report(trace, None) for trace in traces] == [True] * 3


@pytest.mark.parametrize(
    ("edit", "status", "message"),
    [
        (lambda trace: trace.update(name="other"), 0, "1 of 1"),
        (lambda trace: trace["controller"].update(frequency=50.1), 1, "FAIL"),
        (lambda trace: trace["hand"].update(angular_damping=0), 1, "FAIL"),
        (lambda trace: trace.update(kind="juggling"), 1, "unknown kind 'juggling'"),
        (lambda trace: trace["checks"][0].update(quantity="grace"), 1, "unknown quantity"),
    ],
)
def test_the_verdict_follows_from_the_files(tmp_path, capsys, edit, status, message):
    source = parity.TRACES / "physx/hand_sweep.json"
    trace = json.loads(source.read_text())
    edit(trace)
    (tmp_path / "unnamed.json").write_text(json.dumps(trace))
    shutil.copyfile(source.with_suffix(".csv"), tmp_path / "unnamed.csv")
    assert parity.main([str(tmp_path)]) == status
    assert message in capsys.readouterr().out


def test_an_empty_folder_fails(tmp_path):
    assert parity.main([str(tmp_path)]) == 1
