"""Turn a kernel into self-contained machine code, in the child process that `process` starts."""

import ctypes
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_jitable, register_model

from textfss.native import primitives
from textfss.native.code import dependencies
from textfss.native.linker import machine, place
from textfss.native.types import Signature

_OPTIONS = {"_nrt": False, "error_model": "numpy"}  # no allocation, and division never raises
_RESULTS: dict[type | None, Any] = {int: types.int64, float: types.float64, None: types.void}
_I1, _I8, _I32, _I64 = (ir.IntType(bits) for bits in (1, 8, 32, 64))
_VECTOR = ir.VectorType(ir.FloatType(), primitives.LANES)
_C_LIBRARY = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
_known: set[Callable[..., Any]] = set()


def compile_kernel(
    function: Callable[..., Any], signature: Signature, result: type | None, symbol: str
) -> bytes:
    """Return an object file whose function `symbol` takes each array as its address and shape."""
    for callee in dependencies(function).values():
        if isinstance(callee, FunctionType) and callee not in _known:
            register_jitable(forceinline=True, **_OPTIONS)(callee)
            _known.add(callee)
    entry = _entry_point(function, signature, result)
    module = llvm.parse_assembly(entry.inspect_llvm())
    for routine in module.functions:
        if routine.name == entry.native_name:
            routine.name = symbol
        elif not routine.is_declaration:
            routine.linkage = "internal"
    target = machine()
    passes = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    # Linking aborts the process if it lacks a symbol, and a later run has none of numba's.
    outside = [v.name for v in (*module.functions, *module.global_variables) if v.is_declaration]
    if runtime := [name for name in outside if not _is_always_there(name)]:
        raise TypeError(f"it may raise or allocate: it calls {runtime}")
    code = target.emit_object(module)
    place(code, symbol)  # if that crashes, let it be here
    return code


def _is_always_there(name: str) -> bool:
    is_pythons = name.startswith(("Py", "_Py"))
    return name.startswith("llvm.") or (hasattr(_C_LIBRARY, name) and not is_pythons)


def _entry_point(function: Callable[..., Any], signature: Signature, result: type | None) -> Any:
    parameters: dict[str, Any] = {}
    arguments = []
    for position, (dtype, dimensions) in enumerate(signature):
        name, element = f"a{position}", numba.from_dtype(np.dtype(dtype))
        shape = [f"{name}_{axis}" for axis in range(dimensions)]
        parameters[name] = types.CPointer(element) if dimensions else element
        parameters |= dict.fromkeys(shape, types.int64)
        arguments.append(f"carray({name}, ({', '.join(shape)},))" if dimensions else name)
    source = f"lambda {', '.join(parameters)}: function({', '.join(arguments)})"
    entry = eval(source, {"function": function, "carray": numba.carray, "__name__": __name__})
    return numba.cfunc(_RESULTS[result](*parameters.values()), error_model="numpy")(entry)


def _instruction(
    primitive: Callable[..., Any], result: Any, *parameters: Any
) -> Callable[[Any], None]:
    """Make the decorated IR builder stand for `primitive`. An array arrives as its address."""

    def register(build: Callable[..., Any]) -> None:
        def typer(typing_context: Any, given: Any) -> Any:
            def generate(context: Any, builder: Any, _: Any, packed: Any) -> Any:
                values = []
                for position, (kind, wanted) in enumerate(zip(given, parameters, strict=True)):
                    value = builder.extract_value(packed[0], position)
                    if wanted is types.Array:
                        values.append(context.make_array(kind)(context, builder, value).data)
                    else:
                        values.append(context.cast(builder, value, kind, wanted))
                made = build(builder, *values)
                return context.get_dummy_value() if result is types.void else made

            return result(given), generate

        instruction = intrinsic(typer)
        overload(primitive, jit_options={"forceinline": True, **_OPTIONS}, strict=False)(
            lambda *given: lambda *given: instruction(given)
        )
        _known.add(primitive)

    return register


def _address(builder: Any, data: Any, at: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), kind.as_pointer())


def _splat(builder: Any, vector: Any, value: Any) -> Any:
    single = builder.insert_element(vector(None), value, _I32(0))
    return builder.shuffle_vector(single, single, ir.VectorType(_I32, vector.count)(None))


class _LanesType(types.Type):
    """Numba has no type of its own for a value in vector registers."""


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


@_instruction(primitives.load_word, types.uint64, types.Array, types.int64)
def _load_word(builder: Any, data: Any, at: Any) -> Any:
    return builder.load(_address(builder, data, at, _I64), align=1)


@_instruction(primitives.store_word, types.void, types.Array, types.int64, types.uint64)
def _store_word(builder: Any, data: Any, at: Any, word: Any) -> None:
    builder.store(word, _address(builder, data, at, _I64), align=1)


@_instruction(primitives.match_mask, types.uint64, types.Array, types.int64, types.uint8)
def _match_mask(builder: Any, data: Any, at: Any, byte: Any) -> Any:
    vector = ir.VectorType(_I8, 64)
    wanted = _splat(builder, vector, byte)
    found = builder.load(_address(builder, data, at, vector), align=1)
    return builder.bitcast(builder.icmp_unsigned("==", found, wanted), _I64)


@_instruction(primitives.trailing_zeros, types.int64, types.uint64)
def _trailing_zeros(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, _I1(0))


@_instruction(primitives.count_ones, types.int64, types.uint64)
def _count_ones(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_instruction(primitives.prefetch, types.void, types.Array, types.int64)
def _prefetch(builder: Any, data: Any, index: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [_I8.as_pointer(), _I32, _I32, _I32])
    routine = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    for_reading, keep_close, is_data = _I32(0), _I32(3), _I32(1)
    builder.call(routine, [_address(builder, data, index, _I8), for_reading, keep_close, is_data])


@_instruction(primitives.load_lanes, _LANES, types.Array, types.int64)
def _load_lanes(builder: Any, table: Any, row: Any) -> Any:
    at = builder.mul(row, _I64(primitives.LANES))
    return builder.load(_address(builder, table, at, _VECTOR), align=4)


@_instruction(primitives.store_lanes, types.void, types.Array, types.int64, _LANES)
def _store_lanes(builder: Any, table: Any, row: Any, lanes: Any) -> None:
    at = builder.mul(row, _I64(primitives.LANES))
    builder.store(lanes, _address(builder, table, at, _VECTOR), align=4)


@_instruction(primitives.add_lanes, _LANES, _LANES, _LANES, types.float32)
def _add_lanes(builder: Any, total: Any, lanes: Any, factor: Any) -> Any:
    return builder.fadd(total, builder.fmul(lanes, _splat(builder, _VECTOR, factor)))


@_instruction(primitives.multiply_lanes, _LANES, _LANES, _LANES)
def _multiply_lanes(builder: Any, one: Any, other: Any) -> Any:
    return builder.fmul(one, other)
