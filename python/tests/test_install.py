"""The package installs outside the checkout, and runs the notebook and the manual's examples."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from fixtures.support import ROOT, blocks

OFFLINE = ["--quiet", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    options = {"cwd": cwd, "env": environment | variables, "stdout": subprocess.PIPE}
    return subprocess.run(command, text=True, check=True, **options).stdout


def wheel_of(checkout):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--no-deps", "./python", cwd=checkout)
    (wheel,) = checkout.glob("mimsy-*-py3-none-any.whl")
    return wheel


def git_url_of(checkout):
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "The package"]):
        run("git", *command, cwd=checkout, GIT_CONFIG_GLOBAL=os.devnull)
    return f"git+{checkout.as_uri()}#subdirectory=python"


@pytest.mark.parametrize("source_of", [wheel_of, git_url_of])
def test_it_installs_and_runs_the_notebook(source_of, database, tmp_path):
    checkout, home = tmp_path / "checkout", tmp_path / "venv"
    left_over = shutil.ignore_patterns("build", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT / "python", checkout / "python", ignore=left_over)
    venv.create(home, system_site_packages=True, symlinks=True)
    python = home / "bin/python"
    run(python, "-m", "pip", "install", *OFFLINE, source_of(checkout), cwd=tmp_path)
    shutil.rmtree(checkout)

    package = Path(run(python, "-c", "import mimsy; print(mimsy.__file__)", cwd=tmp_path))
    assert package.is_relative_to(home) and package.with_name("py.typed").exists()

    notebook = [Path(__file__).with_name("run_notebook.py"), ROOT / "python/example.ipynb"]
    shown = json.loads(run(python, *notebook, cwd=tmp_path, PGDATABASE=database, HOME=tmp_path))
    assert shown[0]["text/plain"] == "Counts(added=25044, changed=0, unchanged=0, rejected=0)"
    assert sum("<svg" in output.get("image/svg+xml", "") for output in shown) == 2
    assert not any("Empty" in output["text/plain"] for output in shown)


def test_it_has_the_extensions_version_and_licence():
    version = tomllib.loads((ROOT / "python/pyproject.toml").read_text())["project"]["version"]
    assert re.search(f"^default_version = '{version}'", (ROOT / "mimsy.control").read_text(), re.M)
    assert (ROOT / "python/LICENSE").read_text() == (ROOT / "LICENSE").read_text()


@pytest.mark.filterwarnings("ignore::mimsy.Notice")
def test_the_manuals_examples(market, database, pl, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PGDATABASE", database)
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in blocks((ROOT / "doc/python.md").read_text()):
        if language == "python":
            exec(code, names)
        elif language == "text":
            assert capsys.readouterr().out == code
    names["db"].close()
