"""The project's Numba decorators: typed, and cached on disk without going stale."""

import gc
import uuid
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar, cast

import numba
from numba.core import compiler, sigutils, types, utils
from numba.core.registry import cpu_target
from numba.core.typing import templates

from solitaire_gym.engine import kernel_cache
from solitaire_gym.engine.compile_progress import Progress
from solitaire_gym.engine.kernel_cache import Function, name_of, reached_from
from solitaire_gym.engine.pipeline import EntryLibrary, HelperLibrary, KernelCompiler

F = TypeVar("F", bound=Callable[..., Any])

_libraries: dict[str, HelperLibrary] = {}
_stored: dict[str, tuple[Any, Any]] = {}
"""The signature and descriptor of each helper in `_libraries` that is on disk."""


def _unique_name() -> str:
    return f"kernel_{uuid.uuid4().hex}"


def _load_helper(name: str) -> bool:
    if name not in _stored and (found := kernel_cache.load(name)):
        signature, descriptor, bitcode, callees = found
        if all(map(_load_helper, callees)):
            _libraries[name] = library = HelperLibrary(cpu_target.target_context.codegen(), name)
            library.restore(bitcode, [_libraries[callee] for callee in callees])
            _stored[name] = signature, descriptor
    return name in _stored


def _compile_helper(function: Function, args: Any, library: HelperLibrary) -> tuple[Any, Any]:
    # The flags are the same for all, since Numba compiles its own functions anew for each set.
    flags = compiler.Flags()
    flags.nrt = False  # No reference counting, which also stops a helper from allocating.
    flags.error_model = "numpy"
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.forceinline = True
    library.trusted = function.__module__.startswith("solitaire_gym.")
    contexts = cpu_target.typing_context, cpu_target.target_context
    result = KernelCompiler(*contexts, library, args, None, flags, {}).compile_extra(function)
    library.finalize()
    result.fndesc.typemap = result.fndesc.calltypes = None
    return result.signature, result.fndesc


class _Helper(templates.AbstractTemplate):  # type: ignore[misc]
    """How Numba types a call of a helper: by compiling it, once for each set of argument types."""

    key: Any
    inline: ClassVar[bool]
    signatures: ClassVar[dict[Any, Any]]

    def generic(self, args: Any, keywords: Any) -> Any:
        function, parameters = type(self).key, utils.pysignature(type(self).key)
        args = templates.fold_arguments(
            parameters,
            args,
            keywords,
            lambda index, parameter, kind: kind,
            lambda index, parameter, default: types.Omitted(default),
            lambda index, parameter, kinds: types.StarArgTuple(kinds),
        )
        if args not in self.signatures:
            signature, descriptor, library = self._made(function, args)
            cpu_target.target_context.insert_user_function((function, args), descriptor, [library])
            self.signatures[args] = signature.replace(pysig=parameters)
            if Progress.current:
                Progress.current.finish(reached_from(function))
        return self.signatures[args]

    def _made(self, function: Function, args: Any) -> tuple[Any, Any, HelperLibrary]:
        name = name_of(function, args)
        if name and _load_helper(name):
            return *_stored[name], _libraries[name]
        library = HelperLibrary(cpu_target.target_context.codegen(), name or _unique_name())
        library.inline = self.inline
        made = _compile_helper(function, args, library)
        callees = [callee.name for callee in library.callees()]
        if name and not library.has_dynamic_globals and all(each in _stored for each in callees):
            kernel_cache.save(name, (*made, library.bitcode(), callees))
            _stored[name], _libraries[name] = made, library
        return *made, library

    def get_impl_key(self, signature: Any) -> Any:
        return type(self).key, signature.args


def _helper(function: F, inline: bool) -> F:
    kernel_cache.note_source(function)
    fields = {"key": function, "inline": inline, "signatures": {}}
    templates.infer_global(function, types.Function(type(function.__name__, (_Helper,), fields)))
    return function


def inline(function: F) -> F:
    """A small helper, compiled into each of its callers."""
    return _helper(function, inline=True)


def routine(function: F) -> F:
    """A larger helper, which LLVM may leave as a call."""
    return _helper(function, inline=False)


class _EntryCompiler(KernelCompiler):
    def compile_extra(self, function: Function) -> Any:
        name = name_of(function, self.state.args) or _unique_name()
        self.state.library = EntryLibrary(self.state.targetctx.codegen(), name)
        self.state.library.enable_object_caching()
        title = (
            f"{function.__module__.partition('.')[2] or function.__module__}.{function.__name__}"
        )
        # Compiling makes millions of lasting objects, which the collector would visit many times.
        collecting = gc.isenabled()
        gc.disable()
        try:
            with Progress(title, reached_from(function) - {function}):
                return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()


class _EntryCache:
    """In place of Numba's, which misses edits to helpers and has an index that writers race for."""

    cache_path = None

    def __init__(self, function: Function) -> None:
        self._function = function

    def _name(self, signature: Any) -> str | None:
        return name_of(self._function, sigutils.normalize_signature(signature)[0])

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        found = (name := self._name(signature)) and kernel_cache.load(name)
        return compiler.CompileResult._rebuild(context, *found) if found else None

    def save_overload(self, signature: Any, result: Any) -> None:
        if (name := self._name(signature)) and not result.library.has_dynamic_globals:
            kernel_cache.save(name, result._reduce())

    def flush(self) -> None:
        """Nothing kept can be stale."""


def entry(function: F, nogil: bool = True) -> F:
    """A kernel that Python calls. It releases the GIL."""
    kernel_cache.note_source(function)
    options = {"nogil": nogil, "error_model": "numpy", "no_cfunc_wrapper": True}
    kernel = numba.njit(pipeline_class=_EntryCompiler, **options)(function)
    kernel._cache = _EntryCache(function)
    return cast(F, kernel)


def brief_entry(function: F) -> F:
    """An `entry` that keeps the GIL, so that no other thread sees its work half done."""
    return entry(function, nogil=False)
