"""Ray probes outside addresses as it starts, so these tests run only where there is no way out:

unshare -rn sh -c 'ip link set lo up && pytest -m slow tests/benchmarking/test_ray.py'
"""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from solitaire_agents import benchmark
from solitaire_gym import SolitaireEnv

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        [name for _, name in socket.if_nameindex()] != ["lo"],
        reason="needs a network namespace with only loopback",
    ),
]
GAMES = ["Golf", ("Klondike", {"draw": 1})]


@pytest.fixture(autouse=True)
def ray(monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    return pytest.importorskip("ray")


def games_played(results):
    return [
        sorted(outcome._replace(seconds=0) for outcome in record.outcomes.values())
        for record in results
    ]


def test_a_local_ray_gives_the_same_games_even_when_a_worker_is_killed(ray, tmp_path):
    env = SolitaireEnv("Golf")
    env.reset(options={"deal": 17})
    parent, fatal, mark = os.getpid(), env.view().position(), tmp_path / "killed"

    def dies_once(view):
        if os.getpid() != parent and view.position() == fatal and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), 9)
        return view.allowed_actions()[0]

    agents = ["random", dies_once, ("solver", {"nodes": 20_000})]
    on_ray = benchmark(GAMES, agents, 40, ray="local", workers=2)
    assert mark.exists()
    assert not ray.is_initialized()
    assert games_played(on_ray) == games_played(benchmark(GAMES, agents, 40, workers=1))


def test_a_running_cluster_is_joined_by_its_address(ray):
    from ray.cluster_utils import Cluster

    cluster = Cluster(
        initialize_head=True, head_node_args={"num_cpus": 1, "include_dashboard": False}
    )
    try:
        joined = benchmark(GAMES, "random", 40, ray=cluster.address)
    finally:
        cluster.shutdown()
    assert games_played(joined) == games_played(benchmark(GAMES, "random", 40, workers=1))


def test_an_address_where_nothing_listens_is_refused_at_once():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionError, match="Cannot use Ray at"):
            benchmark("Golf", "random", ray=f"127.0.0.1:{unused.getsockname()[1]}")


def test_the_rllib_example_trains_without_a_masked_action():
    script = Path(__file__).parents[2] / "scripts/train_rllib.py"
    run = subprocess.run([sys.executable, script, "--iterations=2"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "iteration 2: mean return 0." in run.stdout
    assert "rllib_ppo less random" in run.stdout
    assert "is masked" not in run.stdout + run.stderr
