"""Vectors of floats, for use inside kernels.

Whatever depends on how many of a face a hand holds (0 to 5) fits in one vector of `WIDTH` lanes.
LLVM does not vectorise loops that short, nor a table lookup, so these operations emit vector code
directly. LLVM maps it to whatever the processor has. Indices are never negative, and are not
checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from dudo._arrays import WIDTH

Vector = Any  # exists only in compiled code

WIDE = 4 * WIDTH
"""The lanes of a wide vector, which takes several registers."""

_INT = ir.IntType(32)
_KEYS = ir.VectorType(_INT, WIDTH)
_PERMUTES = {  # where a lookup is one instruction: the feature, its name, and the bits of a key
    types.float32: ("+avx2", "llvm.x86.avx2.permps", 32),
    types.float64: ("+avx512f", "llvm.x86.avx512.permvar.df.512", 64),
}


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, lanes: int) -> None:
        super().__init__(f"Vector({element}, {lanes})")
        self.element, self.lanes = element, lanes


def _in_llvm(element: Any, lanes: int) -> Any:
    return ir.VectorType(ir.FloatType() if element == types.float32 else ir.DoubleType(), lanes)


@register_model(_VectorType)  # type: ignore[untyped-decorator]
def _model(manager: Any, kind: _VectorType) -> Any:
    return models.PrimitiveModel(manager, kind, _in_llvm(kind.element, kind.lanes))


def operation(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Turn `emit(context, builder, kinds, *values)` into a function that kernels can call.

    `result` gives its type from those of its arguments.
    """

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = cgutils.unpack_tuple(builder, packed[0])
            return emit(context, builder, signature.args[0], *values)

        def resolve(_: Any, *kinds: Any) -> Any:
            return result(*kinds)(types.StarArgTuple.from_types(kinds)), generate

        return intrinsic(resolve)  # type: ignore[no-any-return]

    return decorate


def address(context: Any, builder: Any, kinds: Any, array: Any, index: Any, vector: Any) -> Any:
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
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, vector.count)(None))


def _load_and_splat(lanes: int) -> tuple[Callable[..., Any], Callable[..., Any]]:
    @operation(lambda array, _: _VectorType(array.dtype, lanes))
    def load(context: Any, builder: Any, kinds: Any, array: Any, index: Any) -> Any:
        vector = _in_llvm(kinds[0].dtype, lanes)
        return builder.load(address(context, builder, kinds, array, index, vector), align=4)

    @operation(lambda _: _VectorType(types.float32, lanes))
    def splat(context: Any, builder: Any, kinds: Any, value: Any) -> Any:
        single = context.cast(builder, value, kinds[0], types.float32)
        return _repeat(builder, single, _in_llvm(types.float32, lanes))

    return load, splat


load, splat = _load_and_splat(WIDTH)
load_wide, splat_wide = _load_and_splat(WIDE)


@operation(lambda *_: types.none)
def store(context: Any, builder: Any, kinds: Any, array: Any, index: Any, value: Any) -> Any:
    builder.store(value, address(context, builder, kinds, array, index, value.type), align=4)
    return context.get_dummy_value()


@operation(lambda left, _: left)
def maximum(context: Any, builder: Any, kinds: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@operation(lambda *kinds: kinds[-1])
def lookup(
    context: Any, builder: Any, kinds: Any, keys: Any, index: Any, shift: Any, table: Any
) -> Any:
    """`table[key >> shift & 7]` for each of the eight uint32 keys from `keys[index]` on."""
    packed = builder.load(address(context, builder, kinds, keys, index, _KEYS), align=4)
    shifts = _repeat(builder, context.cast(builder, shift, kinds[2], types.uint32), _KEYS)
    chosen = builder.and_(builder.lshr(packed, shifts), _KEYS([WIDTH - 1] * WIDTH))
    feature, instruction, bits = _PERMUTES[kinds[-1].element]
    if feature in context.codegen().magic_tuple()[2]:
        chosen = builder.zext(chosen, ir.VectorType(ir.IntType(bits), WIDTH))
        signature = ir.FunctionType(table.type, [table.type, chosen.type])
        permute = cgutils.get_or_insert_function(builder.module, signature, instruction)
        return builder.call(permute, [table, chosen])
    found = table.type(None)
    for lane in map(_INT, range(WIDTH)):
        entry = builder.extract_element(table, builder.extract_element(chosen, lane))
        found = builder.insert_element(found, entry, lane)
    return found


def _define_arithmetic(instruction: str, *operators: Any) -> None:
    @operation(lambda left, _: left)
    def apply(context: Any, builder: Any, kinds: Any, left: Any, right: Any) -> Any:
        return getattr(builder, instruction)(left, right, flags=["contract"])

    def resolve(left: Any, right: Any) -> Any:
        def implementation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return implementation if isinstance(left, _VectorType) and left == right else None

    for each in operators:
        overload(each)(resolve)


_define_arithmetic("fadd", operator.add, operator.iadd)
_define_arithmetic("fsub", operator.sub, operator.isub)
_define_arithmetic("fmul", operator.mul)
