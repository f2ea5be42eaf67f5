import sys


def test_plain_pip_install_runs_the_demo(checkout, tmp_path, call):
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    call(tmp_path / "venv/bin/pip", "install", checkout)
    command = tmp_path / "venv/bin/locotune"
    assert "Wrote locotune-demo.png" in call(command, "demo", cwd=tmp_path)
    assert "Wrote out.nc" in call(
        command, "sweep", "PIDHand", "example", "kp=100:400:4", "-o", "out.nc", cwd=tmp_path
    )
