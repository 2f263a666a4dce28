"""Pools of workers: local processes, or Ray's."""

import multiprocessing
import os
import socket
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, contextmanager
from typing import Any, Protocol
from urllib.parse import urlsplit

import loky

from solitaire_agents.benchmarking.pieces import Played, play_in_worker
from solitaire_agents.benchmarking.worker_start import start_worker
from solitaire_gym.support.extras import needs_extra

_CONNECT_SECONDS = 10
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Pool(Protocol):
    deaths: tuple[type[BaseException], ...]
    """What a future raises if its worker died."""

    def size(self) -> int: ...

    def submit(self, *arguments: Any) -> Future[Played]:
        """Call `play_in_worker`."""


class _LocalPool:
    """Fresh interpreters, not forks: a fork can hang in a process that has used torch's threads.

    Unlike multiprocessing, loky starts them without running the user's script again.
    """

    deaths: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._executor = self._start()

    def _start(self) -> Any:
        return loky.ProcessPoolExecutor(
            self._workers,
            initializer=start_worker,
            initargs=(os.getpid(),),
            env=_ONE_THREAD,
        )

    def size(self) -> int:
        return self._workers

    def submit(self, *arguments: Any) -> Future[Played]:
        try:
            return self._executor.submit(play_in_worker, *arguments)
        except BrokenExecutor:
            self.close()
            self._executor = self._start()
            return self._executor.submit(play_in_worker, *arguments)

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)


@contextmanager
def local_pool(workers: int) -> Iterator[Pool]:
    # A worker of `multiprocessing.Pool` is a daemon, which may have no children lest they outlive
    # it. Ours never do.
    process = multiprocessing.current_process()
    daemon, process.daemon = process.daemon, False
    try:
        with closing(_LocalPool(workers)) as pool:
            yield pool
    finally:
        process.daemon = daemon


class _RayPool:
    def __init__(self, ray: Any) -> None:
        self._ray = ray
        self._task = ray.remote(num_cpus=1, max_retries=0)(play_in_worker)
        errors = ray.exceptions
        self.deaths: tuple[type[BaseException], ...] = (
            errors.WorkerCrashedError,
            errors.NodeDiedError,
            errors.OutOfMemoryError,
            errors.ObjectLostError,
        )

    def size(self) -> int:
        return max(1, int(self._ray.cluster_resources().get("CPU", 0)))

    def submit(self, *arguments: Any) -> Future[Played]:
        return self._task.remote(*arguments).future()


def _check_listening(address: str) -> None:
    """Ray itself would go on trying a wrong address for many minutes."""
    place = urlsplit(address if "://" in address else f"//{address}")
    if place.port:
        socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()


@contextmanager
def ray_pool(address: str, workers: int | None) -> Iterator[Pool]:
    """Start a Ray here if `address` is "local", or else join one. A connection is reused."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    with needs_extra("ray"):
        import ray
    if ray.is_initialized():
        yield _RayPool(ray)
        return
    start = {"num_cpus": workers, "include_dashboard": False} if address == "local" else {}
    try:
        _check_listening(address)
        ray.init(address, logging_level="error", log_to_driver=False, **start)
    except (OSError, RuntimeError, ValueError) as error:
        raise ConnectionError(f"Cannot use Ray at {address!r}: {error}") from error
    try:
        yield _RayPool(ray)
    except ray.exceptions.RayError as error:
        cause = str(error).strip().rpartition("\n")[2]
        raise ConnectionError(f"Ray failed: {cause} (is solitaire-gym on every node?)") from error
    finally:
        ray.shutdown()
