"""Sixteen floats that a kernel treats as one number, so that one instruction serves sixteen chains.

numba keeps the running sum of a short inner loop in memory. These values stay in vector registers, and LLVM
fits them to whatever the CPU has. Lanes never mix, so a chain's result does not depend on its neighbours.
The functions here can be called only from kernels, on C-ordered float32 arrays of sixteen columns.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from finecomb.learning.arrays import Bools, Floats

LANES = 16
"""A row of this many floats is one cache line."""

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_MATRIX = types.Array(types.float32, 2, "C")


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


register_model(_LanesType)(_LanesModel)
_LANES = _LanesType()


def zeros(height: int) -> Floats:
    """A matrix whose rows each start a cache line; numpy's own would straddle two."""
    memory = np.zeros((height + 1) * LANES, np.float32)
    skip = -memory.ctypes.data // memory.itemsize % LANES
    return memory[skip : skip + height * LANES].reshape(height, LANES)


def block(matrix: Floats | Bools, first: int) -> Floats:
    """Sixteen columns from the one given, with zeros where they run out."""
    columns = matrix[:, first : first + LANES]
    padded = zeros(len(matrix))
    padded[:, : columns.shape[1]] = columns
    return padded


def _instruction(signature: Callable[..., Any]) -> Callable[..., Any]:
    """numba's `intrinsic`, with a type."""
    return intrinsic(signature)  # type: ignore[no-any-return]


def _address(context: Any, builder: Any, matrix: Any, row: Any) -> Any:
    data = context.make_array(_MATRIX)(context, builder, matrix).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


@_instruction
def load(_: Any, matrix: Any, row: Any) -> Any:
    """`load(matrix, row)` reads a row."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, *arguments), align=4)

    return _LANES(_MATRIX, types.intp), emit


@_instruction
def store(_: Any, matrix: Any, row: Any, value: Any) -> Any:
    """`store(matrix, row, value)` writes a row."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, *arguments[:2]), align=4)

    return types.void(_MATRIX, types.intp, _LANES), emit


@_instruction
def every(_: Any, number: Any) -> Any:
    """`every(number)` has the number in each lane."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _LANES(types.float32), emit


def _binary(operation: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    def signature(_: Any, left: Any, right: Any) -> Any:
        return _LANES(_LANES, _LANES), lambda context, builder, _, arguments: operation(builder, *arguments)

    return _instruction(signature)


def _define(operators: tuple[Any, ...], operation: Callable[[Any, Any, Any], Any]) -> None:
    instruction = _binary(operation)

    def implement(left: Any, right: Any) -> Any:
        def apply(left: Any, right: Any) -> Any:
            return instruction(left, right)

        return apply if left == right == _LANES else None

    for python_operator in operators:
        overload(python_operator)(implement)


_define((operator.add, operator.iadd), ir.IRBuilder.fadd)
_define((operator.sub, operator.isub), ir.IRBuilder.fsub)
_define((operator.mul, operator.imul), ir.IRBuilder.fmul)
_define((operator.truediv,), ir.IRBuilder.fdiv)

larger = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
"""`larger(a, b)` is the maximum in each lane."""

exceeds = _binary(lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(">", a, b), _VECTOR))
"""`exceeds(a, b)` is 1 in the lanes where a > b, and 0 in the others."""


@_instruction
def root(_: Any, value: Any) -> Any:
    """`root(value)` is the square root in each lane."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        function_type = ir.FunctionType(_VECTOR, [_VECTOR])
        function = cgutils.get_or_insert_function(builder.module, function_type, f"llvm.sqrt.v{LANES}f32")
        return builder.call(function, arguments)

    return _LANES(_LANES), emit
