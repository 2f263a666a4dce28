"""The decorators for kernels, and their cache on disk."""

import errno
import gc
import importlib
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core.registry import cpu_target

from solitaire_gym.engine import compile_progress, jit, kernel_cache

FILES = {
    "limits/values.py": "STEP = 1",
    "parts/helpers.py": """
from limits.values import STEP
from solitaire_gym.kernels import inline, routine

@inline
def last(values):
    return values[-1]

@routine
def bumped(values, times=2):
    return last(values) * times + STEP
""",
    "users/kernel.py": """
from parts import helpers
from solitaire_gym.kernels import entry

@entry
def first(values):
    return helpers.bumped(values)

@entry
def second(values):
    return helpers.bumped(values) + helpers.bumped(values, times=10)
""",
}
VALUES = np.arange(4)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Each call imports the files afresh, and forgets all that a new process would not know."""
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    numba.config.reload_config()

    def load():
        for name in [each for each in sys.modules if each.startswith(("limits", "parts", "users"))]:
            del sys.modules[name]
        kernel_cache._hash_folder.cache_clear()
        monkeypatch.setattr(jit, "_stored", {})
        return importlib.import_module("users.kernel")

    yield load
    monkeypatch.undo()
    numba.config.reload_config()


def cached(tmp_path):
    return sorted(path.name.partition("_")[0] for path in (tmp_path / "cache").glob("*/*"))


def test_a_later_process_reuses_kernels_and_helpers(project, tmp_path, monkeypatch):
    assert project().first(VALUES) == 7
    assert cached(tmp_path) == ["bumped", "first", "last"]
    assert gc.isenabled()

    compiled, compile_helper = [], jit._compile_helper
    monkeypatch.setattr(jit, "_compile_helper", lambda *a: compiled.append(a) or compile_helper(*a))
    kernels = project()
    assert (kernels.first(VALUES), kernels.second(VALUES)) == (7, 38)
    assert kernels.first.stats.cache_hits
    assert [function.__name__ for function, *_ in compiled] == ["bumped"]  # with `times` given


@pytest.mark.parametrize(
    ("name", "old", "new", "result"),
    [("parts/helpers.py", "[-1]", "[-2]", 5), ("limits/values.py", "1", "3", 9)],
)
def test_an_edit_in_another_folder_is_seen(project, tmp_path, name, old, new, result):
    assert project().first(VALUES) == 7
    (tmp_path / name).write_text(FILES[name].replace(old, new))
    assert project().first(VALUES) == result


def test_a_damaged_file_is_compiled_again(project, tmp_path):
    project().first(VALUES)
    for path in (tmp_path / "cache").glob("*/*"):
        path.write_bytes(path.read_bytes()[:-9])
    assert project().first(VALUES) == 7


def test_each_cpu_and_each_signature_has_a_file_of_its_own(project, monkeypatch):
    function, codegen = project().first.py_func, cpu_target.target_context.codegen()
    names = {kernel_cache.name_of(function, (kind[::1],)) for kind in (numba.int64, numba.int32)}
    for cpu in ("x86_64", "znver2", "+avx2"), ("x86_64", "znver2", "-avx2"):
        monkeypatch.setattr(codegen, "magic_tuple", lambda cpu=cpu: cpu)
        names.add(kernel_cache.name_of(function, (numba.int64[::1],)))
    assert len(names) == 4


def test_a_read_only_cache_is_still_read(project, monkeypatch):
    project().first(VALUES)
    monkeypatch.setattr(kernel_cache, "_is_writable", lambda folder: False)
    kernel = project().first
    assert kernel(VALUES) == 7
    assert kernel.stats.cache_hits


def test_a_full_disk_gives_a_warning_and_the_right_result(project, monkeypatch):
    def refuse(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    with pytest.warns(kernel_cache.CacheWarning, match="No space left"):
        assert project().first(VALUES) == 7


def test_plain_numba_can_call_a_helper(project):
    bumped = project().helpers.bumped
    assert numba.njit(lambda values: bumped(values))(VALUES) == 7


def test_compiling_says_what_and_how_far(project, monkeypatch, capsys):
    monkeypatch.setattr(compile_progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(compile_progress, "_LOG_SECONDS", 0)
    project().first(VALUES)
    assert capsys.readouterr().err.splitlines() == [
        f"solitaire-gym: compiling kernel.first once: {stage}"
        for stage in ("1 of 2 functions", "2 of 2 functions", "making machine code")
    ]
