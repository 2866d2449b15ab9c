"""The product installed outside the checkout. The long form also fetches its dependencies afresh."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.fake_model import FakeModel
from tests.support.fake_trilium import FakeTrilium
from tests.support.installation import FACTS, LONG, Installation

CHECKOUT = Path(__file__).parents[1]


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(source):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)  # by way of the source archive
    return str(next(source.glob("dist/*.whl")))


def git_url(source):
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run(
        "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "Test", cwd=source
    )
    return f"git+{source.as_uri()}"


def install(requirement, folder):
    venv.create(folder, with_pip=LONG)
    options = []
    if not LONG:
        # A path in a .pth file lends the packages there, but not the editable install of the checkout.
        next(folder.glob("lib/*/site-packages")).joinpath("lent.pth").write_text(
            sysconfig.get_path("purelib")
        )
        options = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run(folder / "bin/python", "-m", "pip", "install", *options, requirement, cwd=folder)


@pytest.mark.parametrize("package", [wheel, git_url])
def test_demo_and_sync_work_when_installed(tmp_path, package):
    source, environment = tmp_path / "source", tmp_path / "venv"
    for folder in ("bridge", "mappings"):
        shutil.copytree(CHECKOUT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(CHECKOUT / file, source)
    install(package(source), environment)
    shutil.rmtree(source)
    place = run(environment / "bin/python", "-c", "import bridge; print(bridge.__file__)", cwd=tmp_path)
    assert Path(place.strip()).is_relative_to(environment)

    program = environment / "bin/seraph-bridge"
    run(program, "demo", cwd=tmp_path)
    assert '"relation":"runs_on"' in (tmp_path / "seraph-bridge-demo.html").read_text("utf-8")

    with FakeModel() as model, FakeTrilium() as trilium:
        command = [program, "--config", Installation(tmp_path / "site", model, trilium).config]
        run(*command, "add", FACTS[1], cwd=tmp_path)
        run(*command, "sync", cwd=tmp_path)
        assert json.loads(run(*command, "export", cwd=tmp_path))["relations"]
        assert "owl" in {note["title"] for note in trilium.outline().values()}
