"""Eight float32 values in one vector register, for use inside kernels.

Whatever depends on how many of a face a hand holds (0 to 5) fits in one such vector. LLVM does not
vectorise loops that short, nor a table lookup, so these operations emit the vector code directly.
Indices are never negative, and are not checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from dudo._tables import WIDTH

Lanes = Any  # exists only in compiled code

_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _operation(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Turn `emit(context, builder, kinds, *values)` into a function that kernels can call."""

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = cgutils.unpack_tuple(builder, packed[0])
            return emit(context, builder, signature.args[0], *values)

        def resolve(_: Any, *kinds: Any) -> Any:
            return result(types.StarArgTuple.from_types(kinds)), generate

        return intrinsic(resolve)  # type: ignore[no-any-return]

    return decorate


def _address(context: Any, builder: Any, kinds: Any, array: Any, index: Any, vector: Any) -> Any:
    """A pointer to the vector that starts at `array[index]`; missing trailing indices are 0."""
    if isinstance(kinds[1], types.BaseTuple):
        given = list(zip(cgutils.unpack_tuple(builder, index), kinds[1], strict=True))
    else:
        given = [(index, kinds[1])]
    indices = [context.cast(builder, value, kind, types.intp) for value, kind in given]
    indices += [context.get_constant(types.intp, 0)] * (kinds[0].ndim - len(indices))
    view = context.make_array(kinds[0])(context, builder, array)
    item = cgutils.get_item_pointer(context, builder, kinds[0], view, indices)
    return builder.bitcast(item, vector.as_pointer())


def _repeat(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), value, _INT(0))
    return builder.shuffle_vector(first, first, _INTS(None))


@_operation(_lanes)
def load(context: Any, builder: Any, kinds: Any, array: Any, index: Any) -> Any:
    return builder.load(_address(context, builder, kinds, array, index, _FLOATS), align=4)


@_operation(types.none)
def store(context: Any, builder: Any, kinds: Any, array: Any, index: Any, value: Any) -> Any:
    builder.store(value, _address(context, builder, kinds, array, index, _FLOATS), align=4)
    return context.get_dummy_value()


@_operation(_lanes)
def splat(context: Any, builder: Any, kinds: Any, value: Any) -> Any:
    return _repeat(builder, context.cast(builder, value, kinds[0], types.float32), _FLOATS)


@_operation(_lanes)
def maximum(context: Any, builder: Any, kinds: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_operation(_lanes)
def lookup(context: Any, builder: Any, kinds: Any, keys: Any, index: Any, table: Any) -> Any:
    """`table[key]` for each of the eight int32 keys from `keys[index]` on."""
    chosen = builder.load(_address(context, builder, kinds, keys, index, _INTS), align=4)
    if "+avx2" in context.codegen().magic_tuple()[2]:
        signature = ir.FunctionType(_FLOATS, [_FLOATS, _INTS])
        permute = cgutils.get_or_insert_function(builder.module, signature, "llvm.x86.avx2.permps")
        return builder.call(permute, [table, chosen])
    found = _FLOATS(None)
    for lane in map(_INT, range(WIDTH)):
        entry = builder.extract_element(table, builder.extract_element(chosen, lane))
        found = builder.insert_element(found, entry, lane)
    return found


def _define_arithmetic(instruction: str, *operators: Any) -> None:
    @_operation(_lanes)
    def apply(context: Any, builder: Any, kinds: Any, left: Any, right: Any) -> Any:
        return getattr(builder, instruction)(left, right, flags=["contract"])

    def resolve(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if left == right == _lanes else None

    for each in operators:
        overload(each)(resolve)


_define_arithmetic("fadd", operator.add, operator.iadd)
_define_arithmetic("fsub", operator.sub, operator.isub)
_define_arithmetic("fmul", operator.mul)
