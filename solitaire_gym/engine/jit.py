"""The project's Numba decorators: typed, and cached on disk without going stale."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from inspect import ismodule
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from solitaire_gym import constants
from solitaire_gym.engine.pipeline import HelperCompiler
from solitaire_gym.model import records

F = TypeVar("F", bound=Callable[..., Any])

# Helpers get no reference counting, which also stops them from allocating.
_HELPER = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": HelperCompiler,
}
_ENGINE_SOURCE = (
    *Path(__file__).parent.rglob("*.py"),
    Path(constants.__file__),
    Path(records.__file__),
)
_entries: set[object] = set()
_helpers: set[object] = set()


def inline(function: F) -> F:
    """A small helper, compiled into each of its callers."""
    _helpers.add(function)
    return cast(F, register_jitable(forceinline=True, **_HELPER)(function))


def routine(function: F) -> F:
    """A larger helper, which LLVM may leave as a call."""
    _helpers.add(function)
    return cast(F, register_jitable(**_HELPER)(function))


@cache
def _source_hash(folders: frozenset[Path]) -> str:
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    own = {path for folder in folders for path in folder.glob("*.py")}
    for path in sorted({*_ENGINE_SOURCE, *own}):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _folders(function: Callable[..., Any]) -> frozenset[Path]:
    """The folders of the function and of every helper that its module can reach."""
    modules, waiting = {}, [function]
    while waiting:
        function = waiting.pop()
        if function.__module__ not in modules:
            modules[function.__module__] = Path(function.__code__.co_filename).parent
            names = list(function.__globals__.values())
            names += [name for each in names if ismodule(each) for name in vars(each).values()]
            waiting += [name for name in names if type(name) is FunctionType and name in _helpers]
    return frozenset(modules.values())


def entry(function: F, nogil: bool = True) -> F:
    """A kernel that Python calls. It releases the GIL.

    Numba's cache ignores edits to helpers in other files, so the cached name carries a hash of
    every folder that the kernel draws helpers from.
    """
    function.__qualname__ += "_" + _source_hash(_folders(function))
    options = {"nogil": nogil, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        kernel = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # No folder is writable.
        kernel = numba.njit(**options)(function)
    _entries.add(kernel)
    return cast(F, kernel)


def brief_entry(function: F) -> F:
    """An `entry` that keeps the GIL, so that no other thread sees its work half done."""
    return entry(function, nogil=False)


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, compilation: Any) -> None:
        if not self.announced and compilation.data["dispatcher"] in _entries:
            self.announced = True
            print("solitaire-gym: compiling kernels; later runs reuse them", file=sys.stderr)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
