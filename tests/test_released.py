"""What was stored with the first release, and programs written against it, still work.

The files in released/ were written by commit 49bdef0, on synthetic motion, and never change.
Its journal is in data/, and capture/test_recovery.py recovers it.
"""

import argparse
import importlib
import inspect
import json
import operator
import pickle
from pathlib import Path

import pytest
import xarray as xr

import locotune as lt
from cases import waving
from locotune.cli import main

FOLDER = Path(__file__).with_name("released")
API = json.loads((FOLDER / "api.json").read_text())
FLAGS = json.loads((FOLDER / "flags.json").read_text())
MOTION = waving(seconds=0.5, lost=[(0.1, 0.2)])
MODELS = [
    *(
        getattr(lt, name)()
        for name in sorted(API)
        if {"at", "metrics"} <= set(API[name].get("members", ()))
    ),
    lt.PDHand(
        frequency=lt.Range(5, 100, log=True),
        damping=[0.5, 1],
        side="left",
        initial=lt.HandState(position=(0, 1, 0)),
    ),
    lt.SpringClimb(
        scene=lt.scenes.Scene(floor=lt.shapes.Plane(), rock=lt.shapes.Sphere(z=-2)),
        drag=lt.PiecewiseDrag([(0, 0.15), (2, 0.03)]),
        cube=lt.Cube(mass=5),
    ),
    lt.GorillaClimb(scene=lt.scenes.Pole(), initial=lt.ClimbState(velocity=(0, 1, 0))),
    lt.WallJumper(
        scene=lt.terrain.Chimney(), goal=lt.Goal(bottom=15), initial=lt.BodyState(facing=-1)
    ),
    lt.SlopeWalker(scene=lt.terrain.Terrain(polyline=[(-5, 0), (5, 0), (20, 3)])),
    lt.Rig(
        ray=lt.BezierRay(),
        line=lt.LineVisual(smooth_movement=True),
        initial=lt.RigState(position=(1, 0, 0)),
    ),
    lt.Planet(initial=lt.PlanetState(velocity=(0, 1, 0))),
]
INPUTS = [
    lt.Sine(),
    lt.gestures.PushOff(),
    lt.aims.Aim(select=[(0.5, 0.3)]),
    lt.controls.Timeline(move=1),
    lt.controls.Reactive(),
]


@pytest.mark.parametrize("name", ["motion.h5", "motion.csv"])
def test_a_motion_opens(name):
    xr.testing.assert_allclose(lt.load(FOLDER / name), MOTION, rtol=0, atol=1e-8)  # nine digits


def test_a_sweep_opens_and_can_be_run_again_and_drawn():
    stored = xr.load_dataset(FOLDER / "sweep.nc", engine="h5netcdf")
    again = lt.sweep(lt.PDHand(frequency=[20, 50], damping=[0.5, 1, 2]), MOTION)
    xr.testing.assert_allclose(stored.position_rms, again.position_rms, rtol=1e-5)
    assert set(stored) <= set(again)
    assert (
        "frequency"
        in (axes := lt.plot.heatmap(stored.position_rms)).get_xlabel() + axes.get_ylabel()
    )


def test_models_open_from_json():
    lines = (FOLDER / "models.jsonl").read_text().splitlines()
    assert [lt.export.from_json(line) for line in lines] == MODELS


def test_models_and_inputs_unpickle():
    assert pickle.loads((FOLDER / "models.pickle").read_bytes()) == MODELS + INPUTS


def test_a_tuning_opens_and_exports(tmp_path):
    stored = json.loads((FOLDER / "tuned.json").read_text())["tuned_model"]["parameters"]
    assert lt.export.from_json(FOLDER / "tuned.json") == lt.PDHand(
        **stored | {"max_angular_velocity": float("inf")}
    )
    assert main(["export", str(FOLDER / "tuned.json"), "-o", str(tmp_path / "Hand.cs")]) == 0
    assert "90" in (tmp_path / "Hand.cs").read_text().partition("using ")[0]


def test_a_log_opens_and_matches_its_model():
    assert lt.compare(lt.PDHand(frequency=62, damping=1.1), FOLDER / "log.csv").agrees


def test_every_name_keeps_its_module_path_its_arguments_and_its_members():
    for name, released in API.items():
        found = operator.attrgetter(name)(lt)
        assert getattr(importlib.import_module(released["module"]), name.split(".")[-1]) is found
        assert set(released.get("members", ())) <= {
            *dir(found),
            *getattr(found, "__dataclass_fields__", ()),
        }, name
        released["arguments"] = [key for key in released["arguments"] if key[0] != "_"]
        if released["arguments"]:
            now = inspect.signature(found).parameters
            assert set(released["arguments"]) <= set(now), name
            by_place = [p.name for p in now.values() if p.kind <= p.POSITIONAL_OR_KEYWORD]
            kept = [key for key in by_place if key in released["arguments"]]
            assert kept == by_place[: len(kept)] == released["arguments"][: len(kept)], name


@pytest.mark.parametrize("name", ["aims", "controls", "scenes", "shapes", "terrain"])
def test_the_public_modules_import_by_their_names(name):
    assert importlib.import_module(f"locotune.{name}") is getattr(lt, name)


@pytest.mark.parametrize("command", FLAGS)
def test_every_command_keeps_its_flags(command):
    parser = argparse.ArgumentParser()
    importlib.import_module(f"locotune.cli.{command}").add_arguments(parser)
    assert set(FLAGS[command]) <= set(parser._option_string_actions)
