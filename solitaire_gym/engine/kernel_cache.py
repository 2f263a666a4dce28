"""Compiled code on disk, in a folder that any number of machines may share.

A file's name is a hash of all that its content depends on: the source, the types of the arguments,
the compiler and the CPU. There is no index, and a file appears whole, so writers need no lock:
two that choose the same name write equivalent code.
"""

import hashlib
import os
import pickle
import sys
import uuid
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from inspect import ismodule
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.registry import cpu_target
from numba.extending import is_jitted
from numba.misc.appdirs import AppDirs

from solitaire_gym import constants
from solitaire_gym.model import records

Function = Callable[..., Any]
_noted: dict[object, bytes | None] = {}


class CacheWarning(UserWarning):
    """A kernel could not be saved, so the next process will compile it again."""


def _hash_files(paths: list[Path]) -> bytes:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sorted(paths))).digest()


_ENGINE = _hash_files(
    [*Path(__file__).parent.rglob("*.py"), Path(constants.__file__), Path(records.__file__)]
)


@cache
def _hash_folder(folder: Path) -> bytes:
    return _hash_files([path for path in folder.glob("*.py") if path.is_file()])


def note_source(function: Function) -> None:
    """Hash the folder of a kernel now, while its files are still those that were imported."""
    path = Path(function.__code__.co_filename)
    _noted[function] = _hash_folder(path.parent) if path.is_file() else None


@cache
def _named_by(function: Function) -> list[Any]:
    """The objects that a function may use, which Numba compiles in as constants."""
    codes, names = [function.__code__], dict[str, None]()
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        names |= dict.fromkeys(code.co_names)
    found = [function.__globals__[name] for name in names if name in function.__globals__]
    found += [cell.cell_contents for cell in function.__closure__ or ()]
    modules = set()
    for each in found:
        if ismodule(each) and each not in modules:
            modules.add(each)
            found += [vars(each)[name] for name in names if name in vars(each)]
    return [each.py_func if is_jitted(each) else each for each in found]


def reached_from(function: Function) -> set[Function]:
    """The function, and every kernel that it names, directly or through others."""
    reached, waiting = set(), [function]
    while waiting:
        if (function := waiting.pop()) not in reached:
            reached.add(function)
            named = _named_by(function)
            waiting += [each for each in named if type(each) is FunctionType and each in _noted]
    return reached


def _described(constant: Any) -> Any:
    if isinstance(constant, tuple):
        return [_described(each) for each in constant]
    if isinstance(constant, np.ndarray):
        return str(constant.dtype), constant.shape, constant.tobytes()
    if isinstance(constant, int | float | str | bytes | np.generic | np.dtype):
        return repr(constant)
    if definition := getattr(constant, "_defn", None):  # An intrinsic, such as `scratch` makes.
        path = Path(definition.__code__.co_filename)
        return path.is_file() and _hash_folder(path.parent), _described((*_named_by(definition),))
    return getattr(constant, "__name__", None)


@cache
def _fingerprint(function: Function) -> bytes | None:
    """Constants are included since they may come from a folder that gives no code."""
    code, folder = function.__code__, _noted[function]
    parts = folder, function.__module__, code.co_firstlineno, _described((*_named_by(function),))
    return folder and hashlib.sha256(repr(parts).encode() + code.co_code).digest()


@cache
def _source_of(function: Function) -> str | None:
    """None if some of the code is in no file, as in a notebook."""
    prints = [_fingerprint(each) for each in reached_from(function)]
    own = _fingerprint(function) or b""
    return None if None in prints else b"".join([own, *sorted(filter(None, prints))]).hex()


def name_of(function: Function, argument_types: tuple[Any, ...]) -> str | None:
    """The name of this code's file, and of its symbol. None if it cannot be kept."""
    if (source := _source_of(function)) is None:
        return None
    compiler = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
    options = bool(numba.config.BOUNDSCHECK), numba.config.OPT
    cpu = cpu_target.target_context.codegen().magic_tuple()
    key = _ENGINE, source, [str(each) for each in argument_types], compiler, options, cpu
    label = "".join(filter(str.isascii, function.__name__))[:40]
    return f"{label}_{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}"


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        return os.access(folder, os.W_OK)
    return False


def _folders() -> Iterator[Path]:
    """Where code is looked for. It is written to the last, so the others may be read-only."""
    chosen = [Path(numba.config.CACHE_DIR, "solitaire-gym")] if numba.config.CACHE_DIR else []
    beside_package = Path(constants.__file__).with_name("__pycache__") / "kernels"
    users = Path(AppDirs("numba", False).user_cache_dir, "solitaire-gym")
    for folder in (*chosen, beside_package, users):
        yield folder
        if _is_writable(folder):
            return


def load(name: str) -> Any:
    """None if there is no such file, or it is damaged, which zlib's checksum shows."""
    for folder in _folders():
        with suppress(OSError, zlib.error):
            return pickle.loads(zlib.decompress((folder / name).read_bytes()))
    return None


def cache_folder() -> Path | None:
    """Where compiled kernels are written, or None if no folder allows it."""
    *_, folder = _folders()
    return folder if _is_writable(folder) else None


def save(name: str, code: object) -> None:
    if (folder := cache_folder()) is None:
        return
    draft = folder / f".{uuid.uuid4().hex}.partial"
    try:
        draft.write_bytes(zlib.compress(serialize.dumps(code), 1))
        draft.replace(folder / name)
    except OSError as error:
        reason = f"Compiled code cannot be kept in {folder}: {error.strerror}"
        warnings.warn(reason, CacheWarning, stacklevel=1)
    finally:
        with suppress(OSError):
            draft.unlink()
