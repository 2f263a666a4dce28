"""A Numba pipeline for helpers, which only other kernels call.

Numba optimises each function together with everything that it calls, and emits machine code for
it, so a helper five calls deep is compiled six times. Here a helper stays as LLVM code until an
entry kernel links it, which nearly halves the time to the first step.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unloaded:
    """A code generator for code that is never loaded, so has no environment to set."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, name: str, env: object) -> None:
        pass


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    @property
    def codegen(self) -> _Unloaded:
        return _Unloaded(self._codegen)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class HelperCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.library = _HelperLibrary(state.targetctx.codegen(), function.__qualname__)
        # The engine's helpers never get two arguments that overlap, so LLVM may assume that writing
        # a card changes no table. Other packages make no such promise.
        state.flags.noalias = function.__module__.startswith(__package__)
        return super().compile_extra(function)
