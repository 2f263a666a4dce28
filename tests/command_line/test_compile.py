import importlib
import os
import pkgutil
import subprocess
import sys

import pytest
from numba.extending import is_jitted

import solitaire_agents
import solitaire_gym
from solitaire_agents.cli import main
from solitaire_agents.compiling import JOBS
from solitaire_gym.engine import kernel_cache


def entry_names():
    for package in (solitaire_gym, solitaire_agents):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not found.name.endswith("__main__"):
                for each in vars(importlib.import_module(found.name)).values():
                    if is_jitted(each):
                        yield each.py_func.__module__, each.__name__


@pytest.mark.slow
def test_compile_leaves_no_kernel_for_later(tmp_path):
    """If a new kernel fails this, use its interface in one of `compiling.JOBS`."""
    command = [sys.executable, "-m", "solitaire_agents", "compile"]
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_BOUNDSCHECK": "0"}
    output = subprocess.run(command, env=variables, check=True, capture_output=True, text=True)
    assert f"{len(JOBS)} of {len(JOBS)}" in output.stdout
    saved = [path.name.rpartition("_")[0] for path in tmp_path.glob("*/*")]
    names = [name for _, name in set(entry_names())]
    assert len(names) > 20
    assert [name for name in names if saved.count(name) < names.count(name)] == []


def test_every_job_is_reached():
    reached = {None}
    for name, job in JOBS.items():
        assert job.after in reached
        reached.add(name)


def test_compile_refuses_when_nothing_could_be_kept(monkeypatch, capsys):
    monkeypatch.setattr(kernel_cache, "_is_writable", lambda folder: False)
    assert main(["compile"]) == 1
    assert "NUMBA_CACHE_DIR" in capsys.readouterr().err
