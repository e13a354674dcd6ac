"""The launchers' choice of Python, with stand-ins that install nothing."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHON = """#!/bin/sh
case "$1 $2" in
  "-c "*) echo {version} ;;
  "-m venv") rm -rf "$4"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python"; : >"$4/bin/pip" ;;
  "-m pip") for name in npdocnade npdv; do cp "$0" "$(dirname "$0")/$name"; done ;;
  *) echo ran on {version} ;;
esac
"""


@pytest.fixture(params=["npdocnade", "npdv"])
def launch(request, tmp_path):
    shutil.copytree(ROOT / "bin", tmp_path / "a checkout/bin")
    shutil.copy(ROOT / "setup.cfg", tmp_path / "a checkout")
    (path := tmp_path / "path").mkdir()
    for tool in ("bash", "cat", "cmp", "cp", "dirname", "mkdir", "readlink", "rm"):
        (path / tool).symlink_to(shutil.which(tool))

    def launch(pythons, checkout="a checkout", **env):
        for name, version in pythons.items():
            (path / name).write_text(PYTHON.format(version=version))
            (path / name).chmod(0o755)
        launcher = tmp_path / checkout / "bin" / request.param
        return subprocess.run([launcher], env={"PATH": path, **env}, capture_output=True, text=True)

    return launch


@pytest.mark.parametrize(
    "pythons, chosen",
    [
        ({"python3": 312, "python3.13": 313}, 312),
        ({"python3": 309, "python3.11": 311}, 311),
        ({"python3": 314, "python3.12": 312}, 312),
        ({"python3": 314}, 314),
    ],
)
def test_the_best_python_is_chosen_and_installed_once(launch, pythons, chosen):
    assert launch(pythons).stdout == f"ran on {chosen}\n"
    assert launch({}).stderr == ""


def test_an_old_python_is_refused_before_anything_is_made(launch, tmp_path):
    for result in launch({"python3": 310}), launch({"python3.12": 312}, PYTHON="python3"):
        assert result.returncode == 1 and "3.11 or newer" in result.stderr
    assert not (tmp_path / "a checkout/.venv").exists()


def test_a_wrong_venv_is_made_again(launch, tmp_path):
    launch({"python3": 314})
    assert launch({"python3.13": 313}, PYTHON="python3.13").stdout == "ran on 313\n"
    (tmp_path / "a checkout/.venv/bin/python").write_text(PYTHON.format(version=309))
    assert launch({"python3": 312}).stdout == "ran on 312\n"
    shutil.copytree(tmp_path / "a checkout", tmp_path / "copy")
    assert "Installing" in launch({}, "copy").stderr
