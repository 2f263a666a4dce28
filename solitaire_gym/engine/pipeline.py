"""A Numba pipeline for helpers, which only other kernels call.

Numba optimises each function together with everything that it calls, and emits machine code for
it, so a helper five calls deep is compiled six times. Here a helper stays as LLVM code until an
entry kernel links it, which nearly halves the time to the first step.
"""

from typing import Any

from llvmlite import ir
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


def _keep_loops_plain(module: ir.Module) -> None:
    """Forbid unrolling and vectorising, whose set-up costs more than a loop over a few cards."""
    hints = [
        module.add_metadata(["llvm.loop.unroll.disable"]),
        module.add_metadata(["llvm.loop.isvectorized", ir.IntType(32)(1)]),
    ]
    loop = module.add_metadata(hints)
    loop.operands = (loop, *hints)  # LLVM's convention for a loop's identity
    for function in module.functions:
        for block in function.blocks:
            if isinstance(block.terminator, ir.Branch | ir.ConditionalBranch):
                block.terminator.set_metadata("llvm.loop", loop)


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    short_loops = False

    def add_ir_module(self, module: ir.Module) -> None:
        if self.short_loops:
            _keep_loops_plain(module)
        super().add_ir_module(module)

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
        in_engine = function.__module__.startswith(__package__)
        state.flags.noalias = state.library.short_loops = in_engine
        return super().compile_extra(function)
