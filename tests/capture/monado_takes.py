"""Record three takes from the Monado that `with-monado` started, for test_monado.py."""

import os
import signal
import sys
from pathlib import Path

import numpy as np

import locotune as lt
from capture.mock import wait_until
from capture.monado import Feeder, controller

STEPS = 25


def fed():
    """Synthetic poses (step, device, 7), velocities (step, hand, 2, 3), inputs (step, hand, 4)."""
    random = np.random.default_rng(0)
    rotation = random.normal(size=(3, 4)) + 0.05 * random.normal(size=(STEPS, 3, 4)).cumsum(axis=0)
    rotation /= np.linalg.norm(rotation, axis=-1, keepdims=True)
    position = random.normal(0, 0.01, (STEPS, 3, 3)).cumsum(axis=0) + np.array([0, 1.3, 0])
    poses = np.concatenate([rotation, position], axis=-1)
    return poses, random.normal(size=(STEPS, 2, 2, 3)), random.uniform(size=(STEPS, 2, 4))


def hold(take, position, label):
    """Nothing is acknowledged, so wait for the head to arrive, and then for a whole sample."""
    wait_until(lambda: np.allclose(take.latest(0).position[0, 0], position, atol=1e-5))
    take.mark(label)
    goal = take.samples + 3
    wait_until(lambda: take.samples >= goal)


def record(folder):
    feeder = Feeder()
    with lt.capture(folder / "controllers.h5", rate=250, marker_button=None) as take:
        for step, (poses, velocities, inputs) in enumerate(zip(*fed(), strict=True)):
            hands = [
                controller(
                    poses[1 + i],
                    *velocities[i],
                    curl=step / (STEPS - 1),
                    trigger=inputs[i, 0],
                    squeeze=inputs[i, 1],
                    stick=inputs[i, 2:],
                    a=step % 2 == i,
                    b=step % 3 == i,
                    click=step % 5 == i,
                )
                for i in range(2)
            ]
            feeder.send(poses[0], *hands)
            hold(take, poses[0, 4:], str(step))

    pose = (0, 0, 0, 1, 0.2, 1.1, -0.3)
    feeder.send(pose, controller(pose, hand=False, active=False), controller(pose, active=False))
    with lt.capture(folder / "bare.h5") as take:
        hold(take, pose[4:], "bare")

    take = lt.capture(folder / "died.h5")
    hold(take, pose[4:], "alive")
    os.kill(int(os.environ["WITH_MONADO_PID"]), signal.SIGKILL)
    for attempt in (take.wait, lambda: lt.capture(folder / "never.h5")):
        try:
            attempt()
        except lt.CaptureError as error:
            print("fault:", error)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
