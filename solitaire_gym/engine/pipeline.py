"""Numba's compiler, cut down to what kernels need.

Numba optimises each function together with everything that it calls, and emits machine code for
it, so a helper five calls deep would be compiled six times. Here a helper stays as LLVM code until
an entry kernel links it.
"""

from collections.abc import Iterator
from typing import Any, ClassVar

from llvmlite import binding, ir
from numba.core import config, typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.lowering import Lower

from solitaire_gym.engine.compile_progress import Progress

_PASSES_FOR_PLAIN_CODE = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.DeadBranchPrune,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
)
_PLAIN_TYPES = (types.Number, types.Boolean, types.Record, types.NestedArray)
_NEED_ALL_PASSES = {"literal_unroll", "literally", "isinstance", "hasattr", "getattr", "ndim"}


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


class _Library(JITCodeLibrary):  # type: ignore[misc]
    _linking_libraries: list[Any]
    _shared_module: Any
    inline = False
    trusted = False
    """Whether the function is this package's. Those never get two arguments that overlap, so LLVM
    may assume that writing a card changes no table; and they never index from the end."""

    @property
    def symbol(self) -> str:
        """Numba's own would differ from one process to the next."""
        return f"_ZN{len(self.name)}{self.name}E"

    def callees(self) -> list["HelperLibrary"]:
        found = dict.fromkeys(self._linking_libraries)
        return [library for library in found if isinstance(library, HelperLibrary)]

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes = binding.create_new_function_pass_manager()
                passes.add_sroa_pass()
                passes.add_simplify_cfg_pass()
                passes.run(function, self._codegen._pass_builder())


class HelperLibrary(_Library):
    """A helper's LLVM code, with that of Numba's own functions but not of other helpers."""

    def add_ir_module(self, module: ir.Module) -> None:
        if self.trusted:
            _keep_loops_plain(module)
        super().add_ir_module(module)

    def finalize(self) -> None:
        for library in dict.fromkeys(self._linking_libraries):
            if not isinstance(library, HelperLibrary):
                self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        self._finalize_dynamic_globals()
        self._finalized = True

    def bitcode(self) -> bytes:
        return bytes(self._final_module.as_bitcode())

    def restore(self, bitcode: bytes, callees: list["HelperLibrary"]) -> None:
        self._final_module, self._linking_libraries = binding.parse_bitcode(bitcode), callees
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For a plain Numba function that calls this helper."""
        if self._shared_module is None:
            self._shared_module = module = binding.parse_assembly("")
            for library in _with_callees([self]):
                module.link_in(library._final_module, preserve=True)
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = "linkonce_odr"
        return self._shared_module


def _with_callees(libraries: list[HelperLibrary]) -> Iterator[HelperLibrary]:
    seen = set()
    while libraries:
        if (library := libraries.pop()) not in seen:
            seen.add(library)
            libraries += library.callees()
            yield library


class EntryLibrary(_Library):
    def finalize(self) -> None:
        if Progress.current:
            Progress.current.start_machine_code()
        helpers = list(_with_callees(self.callees()))
        for library in helpers:
            self._final_module.link_in(library._final_module, preserve=True)
        for library in helpers:
            self._final_module.get_function(library.symbol).linkage = "linkonce_odr"
        others = [each for each in self._linking_libraries if not isinstance(each, HelperLibrary)]
        self._linking_libraries = others
        super().finalize()

    def _optimize_final_module(self) -> None:
        """Once, where Numba does it twice. Level 3 takes a third longer and gains nothing."""
        passes, builder = self._codegen._module_pass_manager(opt=min(config.OPT, 2))
        passes.run(self._final_module, builder)


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index


class _Lower(Lower):  # type: ignore[misc]
    def __init__(self, context: Any, library: _Library, function: Any, *args: Any, **kwargs: Any):
        function.mangled_name = library.symbol
        function.inline, function.noalias = library.inline, library.trusted
        super().__init__(context, library, function, *args, **kwargs)

    def _indexing(self, signature: Any) -> Any:
        """An unsigned index spares the test for a negative one."""
        if not (self.library.trusted and isinstance(signature.args[0], types.Array)):
            return signature
        array, index, *rest = signature.args
        return signature.replace(args=(array, _unsigned(index), *rest))

    def lower_getitem(self, kind: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(kind, expr, array, index, self._indexing(signature))

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(array, index, value, self._indexing(signature))

    def _lower_call_normal(self, function: Any, expr: Any, signature: Any) -> Any:
        """Numba's own spends most of its time writing out the fields of records, for no reader."""
        if signature.recvr or not isinstance(function, types.Function):
            return super()._lower_call_normal(function, expr, signature)
        values = self.fold_call_args(function, signature, expr.args, expr.vararg, expr.kws)
        return self.context.get_function(function, signature)(self.builder, values, self.loc)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "solitaire_gym_lowering"
    lowering_class = _Lower


class _Remembering:
    """A typing context that resolves each call once. Numba searches all overloads every time."""

    _resolved: ClassVar[dict[Any, Any]] = {}

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        plain = all(isinstance(each, _PLAIN_TYPES) for each in args)
        if keywords or not plain or not isinstance(function, types.Function | types.NumberClass):
            return self._context.resolve_function_type(function, args, keywords)
        key = function, tuple(args)
        if key not in self._resolved:
            self._resolved[key] = self._context.resolve_function_type(function, args, keywords)
        return self._resolved[key]


class _Passes(PassManager):  # type: ignore[misc]
    def _runPass(self, index: int, step: Any, state: Any) -> None:
        """Numba's own writes out the arguments' types at every pass, for a trace."""
        step.analysis = self._analysis
        step.run_pass(state)


class KernelCompiler(Compiler):  # type: ignore[misc]
    """It must be given one of the libraries above."""

    def __init__(self, typing_context: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(_Remembering(typing_context), *args, **kwargs)

    def define_pipelines(self) -> list[PassManager]:
        code = self.state.func_id.code
        nested = any(isinstance(constant, type(code)) for constant in code.co_consts)
        if self.state.flags.nrt or nested or not _NEED_ALL_PASSES.isdisjoint(code.co_names):
            passes = [
                each for each, _ in DefaultPassBuilder.define_nopython_pipeline(self.state).passes
            ]
        else:
            self.state.type_annotation = None
            passes = [
                *_PASSES_FOR_PLAIN_CODE,
                typed_passes.NativeLowering,
                typed_passes.NoPythonBackend,
            ]
        manager = _Passes("kernel")
        for each in passes:
            manager.add_pass(_Lowering if each is typed_passes.NativeLowering else each)
        manager.finalize()
        return [manager]
