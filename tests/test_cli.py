import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import locotune as lt
from cases import waving
from locotune.cli import main
from locotune.core import engine
from test_files import replay
from test_tables import TRUTH, dates, wide

PNG = b"\x89PNG"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lt.save(waving(seconds=2, lost=[(1, 1.2)]), "take.h5")
    Path("cut.bsor").write_bytes(replay()[:-9])

    def run(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_demo_can_be_run_twice(run):
    for name in ("locotune-demo.png", "locotune-demo-2.png"):
        status, out, _ = run("demo")
        assert (status, "synthetic" in out, name in out) == (0, True, True)
        assert Path(name).read_bytes().startswith(PNG)
    rows = {line.split()[0]: line.split()[1:] for line in reversed(out.splitlines()) if line}
    assert rows["default"] == ["recommended", "held", "out"]
    assert float(rows["position_rms"][2]) <= 0.01 < float(rows["position_rms"][0])
    assert float(rows["step_overshoot"][1]) <= 0.01


def test_info(run):
    status, out, _ = run("info take.h5")
    assert (status, "2.0 s, 181 frames" in out) == (0, True)
    assert out.splitlines()[-1].split()[:3] == [
        "right",
        f"{lt.load('take.h5').tracked.mean():.1%}",
        "1",
    ]


def test_convert(run):
    Path("a.bsor").write_bytes(replay())
    assert run("convert a.bsor a.h5")[0] == 0
    xr.testing.assert_identical(lt.load("a.h5"), lt.load("a.bsor"))
    assert run("convert take.h5 a.h5")[0] == 1
    assert run("convert take.h5 a.h5 --force")[0] == 0
    xr.testing.assert_identical(lt.load("a.h5"), lt.load("take.h5"))


def test_sweep_to_netcdf_and_csv(run, monkeypatch):
    monkeypatch.setattr("locotune.cli.output._CSV_ROWS_AT_ONCE", 5)
    hand = lt.PDHand(
        frequency=np.geomspace(5, 80, 3), damping=[1, 2], gravity=0, interpolation=True
    )
    expected = lt.sweep(hand, lt.load("take.h5"), rate=[50, 90], frame_rate=72)
    line = "sweep pdhand take.h5 frequency=5:80:3:log --rate 50,90 damping=1:2:2"
    line += " gravity=0 interpolation=on"
    assert (
        run(f"{line} frame_rate=72 -o out.nc")[0]
        == run(f"{line} --frame-rate 72 -o out.csv")[0]
        == 0
    )
    xr.testing.assert_identical(xr.load_dataset("out.nc"), expected)
    table = expected.to_dataframe().reset_index()
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), table, check_dtype=False, rtol=1e-8)
    assert "open it with xarray" in run("info out.nc")[2]


def test_one_set_prints_its_metrics_and_makes_one_row(run):
    status, out, _ = run("sweep VelocityHand example -m settling_time,overshoot -o one.csv")
    assert (status, "settling_time  0.02 s" in out) == (0, True)
    assert Path("one.csv").read_text() == "settling_time,overshoot,diverged\n0.02,0,False\n"


@pytest.mark.parametrize(
    "axes", ["frequency=5:200:256 damping=0.2:3:192", "damping=1,2,3 gravity=0:1:1"]
)
def test_sweep_a_real_replay_to_a_picture(run, shared, axes):
    Path("real.bsor").symlink_to(shared / "recordings/beatsaber-quest2.bsor")
    assert run(f"sweep PDHand real.bsor {axes} -m position_rms -o gains.png")[0] == 0
    assert Path("gains.png").read_bytes().startswith(PNG)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("swep", "Did you mean 'sweep'"),
        ("info", "required: FILE"),
        ("info absent.h5", "absent.h5: No such file"),
        ("info .", "is a folder"),
        ("info cut.bsor", "cut off"),
        ("convert take.h5 take.h5 --force", "the recording itself"),
        ("convert take.h5 absent/out.h5", "no folder absent"),
        ("sweep PDHnd take.h5", "Did you mean 'PDHand'"),
        ("sweep PDHand frequency=1:2:3", "name a recording"),
        ("sweep PDHand take.h5 frequncy=1", "Did you mean 'frequency'"),
        ("sweep PDHand take.h5 frequency", "NAME=VALUE"),
        ("sweep PDHand take.h5 frequency=1:2", "LOW:HIGH:COUNT"),
        ("sweep PDHand take.h5 frequency=1:2:0.1", "whole number"),
        ("sweep PDHand take.h5 frequency=0:2:3:log", "positive"),
        ("sweep PDHand take.h5 frequency=fast", "not a number"),
        ("sweep PDHand take.h5 frequency=nan", "is NaN"),
        ("sweep PDHand take.h5 frequency=1:2:1e15", "of memory"),
        ("sweep PDHand take.h5 rate=50 --rate 90", "set twice"),
        ("sweep PDHand take.h5 side=left", "holds only right"),
        ("sweep PDHand take.h5 -m lagg", "Did you mean 'lag'"),
        ("sweep PDHand take.h5 -o out.xlsx", ".nc, .csv, .png"),
        ("sweep PDHand take.h5 -o out.png", "one or two swept parameters"),
        ("tune PDHand take.h5 frequency=5:200:64", "with no count"),
        ("tune PDHand take.h5 frequency=200:5", "lower end first"),
        ("tune PDHand take.h5 frequency=1 damping=1", "nothing to search"),
        ("tune PDHand take.h5 --subject-to lag", "not a limit"),
        ("tune PDHand take.h5 --subject-to lag<1 --subject-to lag<2", "twice"),
        ("tune PDHand take.h5 --target lag=1,2", "one number"),
        ("tune PDHand take.h5 --minimize lag --maximize lag", "not allowed with"),
        ("tune PDHand take.h5 --held-out absent.h5", "No such file"),
        ("tune PDHand take.h5 -o best.png", ".json"),
        ("tune SlopeWalker example", "say what to tune"),
    ],
)
def test_a_mistake_gives_one_line_and_writes_nothing(run, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = run(line)
    assert status in (1, 2)
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_doctor_through_python_m():
    done = subprocess.run(
        [sys.executable, "-m", "locotune", "doctor"], capture_output=True, text=True, check=True
    )
    assert f"instruction set  {engine.backend()}" in done.stdout
    assert "HDF5" in done.stdout


def test_doctor_lists_every_dependency(capsys):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    main(["doctor"])
    listed = {line.split(" ")[0] for line in capsys.readouterr().out.splitlines()}
    assert {re.match(r"[\w-]+", one)[0] for one in project["dependencies"]} <= listed


def test_a_climbers_scene_curve_cube_and_gesture_take_settings(run):
    line = "sweep SpringClimb WallPush scene=wall scene_distance=0.45,0.5 input_depth=0.2,0.3"
    assert (
        run(f"{line} drag=constant drag_value=0.05 cube_z=1 hand_combine=average -o out.nc")[0] == 0
    )
    options = {"drag": lt.ConstantDrag(value=0.05), "cube": lt.Cube(z=1), "hand_combine": "average"}
    model = lt.SpringClimb(scene=lt.scenes.Wall(distance=[0.45, 0.5]), **options)
    xr.testing.assert_equal(
        xr.load_dataset("out.nc"), lt.sweep(model, lt.gestures.WallPush(depth=[0.2, 0.3]))
    )


def test_a_2d_players_terrain_goal_and_reflex_take_settings(run):
    assert (
        run(
            "sweep WallJumper Reactive scene_width=2,3 input_wall_delay=0.1,0.2 goal_bottom=5 "
            "-o out.nc"
        )[0]
        == 0
    )
    model = lt.WallJumper(scene=lt.terrain.Chimney(width=[2, 3]), goal=lt.Goal(bottom=5))
    xr.testing.assert_equal(
        xr.load_dataset("out.nc"), lt.sweep(model, lt.controls.Reactive(wall_delay=[0.1, 0.2]))
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
@pytest.mark.parametrize(
    "line",
    [
        "convert take.h5 out.h5",
        *(f"sweep PDHand example damping=1:2:500 -o out.{kind}" for kind in ("nc", "csv", "png")),
    ],
)
def test_a_full_disk_gives_one_line_and_leaves_nothing(run, line):
    code = "import resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))\n"
    code += "from locotune.cli import main; sys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", code, *line.split()], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (
        1,
        f"locotune: error: {line.split()[-1]}: File too large\n",
    )
    assert sorted(path.name for path in Path().iterdir()) == ["cut.bsor", "take.h5"]


def test_a_closed_pipe_does_not_cost_the_file(run):
    command = [sys.executable, "-u", "-m", "locotune", "sweep", "PDHand", "example", "-o", "out.nc"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert xr.load_dataset("out.nc").model == "PDHand"


def test_tune_keeps_a_hand_from_ringing_by_default(run):
    status, out, _ = run("tune PDHand take.h5 --rate 50,90 --held-out example --json -o best.txt")
    found = json.loads(out)
    result = lt.sweep(lt.PDHand(**found["parameters"]), lt.load("take.h5"), rate=[50, 90])
    assert (status, list(found["parameters"])) == (0, ["frequency", "damping"])
    assert found["metrics"]["lag"] == result.lag.values.tolist()
    assert (found["value"], found["conditions"]) == (result.position_rms.max(), {"rate": [50, 90]})
    assert 0.0099 < result.overshoot.max() <= 0.01
    assert found["held_out"]["conditions"]["motion"] == ["example"]
    assert "default" in Path("best.txt").read_text()

    turning = json.loads(run("tune PDHand take.h5 --minimize angle_rms --json")[1])["parameters"]
    assert 0.0099 < lt.rotation_overshoot(lt.sweep(lt.PDHand(**turning))) <= 0.01
    loose = run("tune PDHand take.h5 damping=0.1:2 --subject-to overshoot<=1 --also Swing")[1]
    assert "damping sits on the low bound" in loose


@pytest.mark.parametrize("ranges", ["", "kp=50:5000:log kd=5:100 ki=0 --subject-to effort<=30"])
def test_tune_searches_the_switch_that_keeps_a_pid_from_ringing(run, ranges):
    line = f"tune PIDHand take.h5 {ranges} --evaluations 2000 --json"
    status, out, _ = run(line)
    found = json.loads(out)["parameters"]
    assert (status, found["derivative_on_measurement"]) == (0, True)
    assert lt.sweep(lt.PIDHand(**{"ki": 0} | found), lt.Step()).overshoot <= 0.01
    kept = json.loads(run(f"{line} derivative_on_measurement=off")[1])
    assert "derivative_on_measurement" not in kept["parameters"]


@pytest.mark.parametrize(
    "command",
    [
        "sweep PDHand {}",
        "tune PDHand {} --evaluations 200 --json",
        pytest.param("recommend {} --within 0.03 --json", marks=pytest.mark.slow),
    ],
)
def test_the_reading_flags_give_the_motion_that_load_does(run, command):
    table = wide(devices=("Visor", "A", "B"), time=dates("%H:%M:%S-%f"), scale=100)
    takes = pd.concat([table[:30], table]).assign(kart=1)
    pd.concat([takes, table.assign(kart=2)]).to_csv("lab.csv", sep="~", index=False)
    flags = (
        "lab.csv --separator ~ --device Visor=head,A=left,B=right --where kart=1 --take 1 "
        "--time-format %H:%M:%S-%f --length-unit cm --handedness left --up y --jumps keep"
    )
    lt.save(TRUTH, "true.h5")
    (status, out, _), (_, true, _) = (run(command.format(own)) for own in (flags, "true.h5"))
    found, expected = (
        [*map(float, re.findall(r"(?<![\w.])\d+\.\d+(?:e-\d+)?", own))] for own in (out, true)
    )
    assert status == 0
    assert len(found) > 5
    assert found == pytest.approx(expected, rel=0.01, abs=1e-4)


def test_tune_aims_at_a_target(run):
    line = "tune WallJumper Reactive scene=Flat jump_height=1:8 --target apex=1.75117 -o best.json"
    assert run(f"{line} --subject-to distance=0:100 --subject-to air_time>0")[0] == 0
    found = json.loads(Path("best.json").read_text())
    assert found["parameters"]["jump_height"] == pytest.approx(3, rel=1e-3)
    assert run(line)[0] == 1  # the file is there now


def test_tune_shows_the_nearest_miss_and_fails(run):
    status, out, err = run("tune PDHand take.h5 --subject-to lag<=-5 --evaluations 99 --json")
    assert (status, json.loads(out)["feasible"]) == (1, False)
    assert err.splitlines()[-1].startswith("locotune: error: Nothing is feasible")
