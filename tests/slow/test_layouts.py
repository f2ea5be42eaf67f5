"""Real and synthetic takes in random layouts. `pytest -s` prints the shares for the docs."""

import pytest

import locotune as lt
from random_tables import study
from test_formats import load_with_doubts

TAKES = (
    *("beatsaber-vive.bsor", "beatsaber-quest2.bsor", "iwer-quest3.json", "aframe-tracked.json"),
    *("aframe-grab-left.json", "aframe-dev.json", "cafe-a", "cafe-b", "wait-a", "wait-b"),
)


@pytest.mark.timeout(900)
def test_no_table_loads_wrong_without_a_warning(shared, tmp_path):
    real = [load_with_doubts(shared / "recordings" / name)[0] for name in TAKES]
    guessed, told = study([*real, lt.example_motion()], 220, tmp_path / "take.csv")
    for counts in (guessed, told):
        print(
            {outcome: f"{n / counts.total():.1%}" for outcome, n in counts.items()}, counts.total()
        )
    assert not guessed["wrong"]
    assert told.keys() <= {"right", "right, warned"}
    assert guessed["right"] + guessed["right, warned"] > guessed.total() / 2
