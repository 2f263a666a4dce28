"""What only a fresh process shows: imports, the compile cache, and limits under a memory cap."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import solitaire_gym
from solitaire_gym import SolitaireEnv, SolitaireVectorEnv

FIRST_STEP = """
import gymnasium as gym
env = gym.make("solitaire_gym:solitaire_gym/Klondike-v0")
_, info = env.reset(seed=0)
env.step(info["action_mask"].argmax())
print(env.unwrapped.position())
"""


def start(code, cwd=None, **variables):
    return subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(code)],
        env=os.environ | variables,
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    output, errors = process.communicate(timeout=600)
    assert process.returncode == 0, errors
    return output, errors


def first_step_here():
    env = SolitaireEnv("Klondike")
    env.step(env.reset(seed=0)[1]["action_mask"].argmax())
    return f"{env.position()}\n"


def test_importing_the_package_loads_no_compiler_learner_or_graphics():
    modules, _ = finish(start("import sys, solitaire_gym; print(*sys.modules)"))
    assert not {"numba", "torch", "PIL", "pygame"} & set(modules.split())


def test_a_later_start_compiles_nothing_loads_no_torch_and_deals_the_same():
    expected = first_step_here()
    output, errors = finish(start(FIRST_STEP + "import sys; assert 'torch' not in sys.modules"))
    assert (output, errors) == (expected, "")


def test_a_running_game_holds_at_most_8_kb():
    env = SolitaireVectorEnv("Spider", 10)
    assert env.batch.records.nbytes <= 10 * 8192


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's size from /proc")
def test_what_is_past_a_limit_is_refused_without_time_or_memory():
    first_step_here()
    code = """
    import resource
    from pathlib import Path
    from solitaire_gym import SolitaireEnv, SolitaireVectorEnv, find_game, register, rules

    env, golf = SolitaireEnv("Golf"), find_game("Golf")
    long_text, long_list = "AS " * 10**7, [""] * 10**7
    size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (size + 50 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    for call in (
        lambda: SolitaireVectorEnv("Golf", 2**20 + 1),
        lambda: SolitaireVectorEnv("Golf", 10**12),
        lambda: SolitaireVectorEnv("Golf", 4, num_threads=10**6),
        lambda: SolitaireEnv("Golf", deals=range(10**12)),
        lambda: SolitaireEnv("Golf", deals=range(10**30)),
        lambda: SolitaireEnv("Golf", step_limit=10**12),
        lambda: SolitaireEnv("Golf", stall_limit=10**12),
        lambda: SolitaireEnv("FreeCell", piles=10**12),
        lambda: SolitaireEnv("FreeCell", cells=10**12),
        lambda: SolitaireEnv("Klondike", draw=10**12),
        lambda: SolitaireEnv("Klondike", redeals=10**12),
        lambda: SolitaireEnv(long_text),
        lambda: env.reset(options={"position": {"stock": long_text}}),
        lambda: env.reset(options={"position": {"tableau": long_list}}),
        lambda: SolitaireEnv("Accordion").reset(options={"position": {"tableau": long_list}}),
        lambda: SolitaireEnv("Canfield").reset(options={"position": {"base_rank": long_text}}),
        lambda: register(golf.variant("Big", pack=rules.Pack(copies=10**12))),
        lambda: register(golf.variant("Big", tableau=rules.Tableau((10**12,)))),
        lambda: register(golf.variant("Big", tableau=rules.Tableau((1,) * 10**6))),
        lambda: register(golf.variant("Big", cells=rules.Cells(10**12))),
    ):
        try:
            call()
        except ValueError as error:
            print(len(str(error)))
    """
    lengths = [int(line) for line in finish(start(code))[0].split()]
    assert len(lengths) == code.count("lambda") and max(lengths) < 300


@pytest.mark.slow
def test_many_processes_can_start_at_once_on_an_empty_cache(tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    results = [finish(process) for process in [start(FIRST_STEP, **cache) for _ in range(4)]]
    assert {output for output, _ in results} == {first_step_here()}
    assert any("compiling" in errors for _, errors in results)
    assert finish(start(FIRST_STEP, **cache)) == (first_step_here(), "")


@pytest.mark.slow
def test_an_install_with_nowhere_to_write_still_plays(tmp_path):
    package = tmp_path / "solitaire_gym"
    skip_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(solitaire_gym.__file__).parent, package, ignore=skip_caches)
    # A file where a cache folder would go stops even root, whom permissions do not.
    for folder in {path.parent for path in package.rglob("*.py")}:
        (folder / "__pycache__").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), f"{package}/py.typed")
    code = f"{FIRST_STEP}import solitaire_gym; assert solitaire_gym.__path__ == [{str(package)!r}]"
    output, errors = finish(start(code, cwd=tmp_path, **nowhere))
    assert output == first_step_here() and "compiling" in errors
    assert not list(tmp_path.rglob("step_one_*"))
