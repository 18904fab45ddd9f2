"""Vectors of floats, for use inside kernels.

Whatever depends on how many of a face a hand holds (0 to 5) fits in one vector of `WIDTH` lanes.
LLVM does not vectorise loops that short, nor a table lookup, so these operations emit vector code
directly. LLVM maps it to whatever the processor has. Indices are never negative, and are not
checked.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from dudo._arrays import BLOCK, WIDTH

Vector = Any  # exists only in compiled code

WIDE = 4 * WIDTH
"""The lanes of a wide vector, which takes several registers."""

_INT = ir.IntType(32)
_PERMUTES = {  # where a lookup is one instruction: the feature, its name, and the bits of a key
    (types.float32, WIDTH): ("+avx2", "llvm.x86.avx2.permps", 32),
    (types.float32, BLOCK): ("+avx512f", "llvm.x86.avx512.permvar.sf.512", 32),
    (types.float64, WIDTH): ("+avx512f", "llvm.x86.avx512.permvar.df.512", 64),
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
load_block, splat_block = _load_and_splat(BLOCK)
load_wide, splat_wide = _load_and_splat(WIDE)


@operation(lambda *_: types.none)
def store(context: Any, builder: Any, kinds: Any, array: Any, index: Any, value: Any) -> Any:
    builder.store(value, address(context, builder, kinds, array, index, value.type), align=4)
    return context.get_dummy_value()


@operation(lambda left, _: left)
def maximum(context: Any, builder: Any, kinds: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _lookup(lanes: int) -> Callable[..., Any]:
    """`table[key >> shift & 7]` for each of that many uint32 keys, from `keys[index]` on."""

    @operation(lambda *kinds: _VectorType(kinds[-1].element, lanes))
    def lookup(
        context: Any, builder: Any, kinds: Any, keys: Any, index: Any, shift: Any, table: Any
    ) -> Any:
        vector = ir.VectorType(_INT, lanes)
        packed = builder.load(address(context, builder, kinds, keys, index, vector), align=4)
        shifts = _repeat(builder, context.cast(builder, shift, kinds[2], types.uint32), vector)
        return _permute(context, builder, kinds[-1].element, table, builder.lshr(packed, shifts))

    return lookup


def _permute(context: Any, builder: Any, element: Any, table: Any, keys: Any) -> Any:
    def pick(first: Any, second: Any, places: Iterable[int]) -> Any:
        chosen = list(places)
        return builder.shuffle_vector(first, second, ir.VectorType(_INT, len(chosen))(chosen))

    lanes = keys.type.count
    feature, instruction, bits = _PERMUTES[element, lanes]
    if feature in context.codegen().magic_tuple()[2]:  # these ignore a key's higher bits
        table = pick(table, table, range(lanes))
        keys = builder.zext(keys, ir.VectorType(ir.IntType(bits), lanes))
        signature = ir.FunctionType(table.type, [table.type, keys.type])
        permute = cgutils.get_or_insert_function(builder.module, signature, instruction)
        return builder.call(permute, [table, keys])
    if lanes > WIDTH:
        halves = pick(keys, keys, range(WIDTH)), pick(keys, keys, range(WIDTH, lanes))
        low, high = (_permute(context, builder, element, table, half) for half in halves)
        return pick(low, high, range(lanes))
    found, keys = table.type(None), builder.and_(keys, keys.type([WIDTH - 1] * WIDTH))
    for lane in map(_INT, range(WIDTH)):
        entry = builder.extract_element(table, builder.extract_element(keys, lane))
        found = builder.insert_element(found, entry, lane)
    return found


lookup, lookup_block = _lookup(WIDTH), _lookup(BLOCK)


def _define_arithmetic(instruction: str, *operators: Any) -> None:
    def result(left: Any, right: Any) -> Any:
        return left if isinstance(left, _VectorType) and left == right else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values, flags=["contract"])

    for each in operators:
        type_callable(each)(lambda _: result)
        lower_builtin(each, _VectorType, _VectorType)(emit)


_define_arithmetic("fadd", operator.add, operator.iadd)
_define_arithmetic("fsub", operator.sub, operator.isub)
_define_arithmetic("fmul", operator.mul)
