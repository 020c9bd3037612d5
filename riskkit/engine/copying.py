"""Deep copies of Structs, guided by their fields' types: several times quicker than decoding them anew."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

from msgspec import Struct, inspect

S = TypeVar("S", bound=Struct)
Copier: TypeAlias = Callable[[Any], Any] | None  # None for a value that cannot change
_FIXED = (
    inspect.IntType, inspect.FloatType, inspect.BoolType, inspect.StrType, inspect.BytesType,
    inspect.NoneType, inspect.LiteralType, inspect.EnumType,
)  # fmt: skip


def copy_struct(value: S, only: Sequence[str] | None = None) -> S:
    """A copy that shares nothing that can change, or nothing in `only` some fields."""
    twin: S = value.__copy__()  # type: ignore[attr-defined]
    for name, copier in _changing_fields(type(value), only):
        setattr(twin, name, copier(getattr(value, name)))
    return twin


@lru_cache(maxsize=256)
def _changing_fields(
    kind: type[Struct], only: Sequence[str] | None
) -> list[tuple[str, Callable[[Any], Any]]]:
    fields = inspect.type_info(kind).fields  # type: ignore[attr-defined]
    fields = [each for each in fields if only is None or each.name in only]
    # A field that may be UNSET does not say so in its type.
    unsure = {each.name for each in fields if not each.required and each.default is each.default_factory}
    copiers = ((each.name, copier_of(each.type)) for each in fields)
    return [(name, deepcopy if name in unsure else copier) for name, copier in copiers if copier]


def copier_of(node: inspect.Type) -> Copier:
    match node:
        case inspect.Metadata():
            return copier_of(node.type)
        case inspect.ListType():
            item = copier_of(node.item_type)
            return (lambda items: list(map(item, items)) if items else []) if item else list
        case inspect.DictType():
            inner = copier_of(node.value_type)
            return (lambda items: {key: inner(each) for key, each in items.items()}) if inner else dict
        case inspect.StructType() if not node.cls.__struct_config__.frozen:
            return copy_struct
        case inspect.UnionType():
            kinds = [copier_of(each) for each in node.types if not isinstance(each, inspect.NoneType)]
            if len(kinds) == 1 and (only := kinds[0]):
                return lambda each: None if each is None else only(each)
            return deepcopy if any(kinds) else None
        case inspect.TupleType():
            return deepcopy if any(map(copier_of, node.item_types)) else None
        case inspect.VarTupleType():
            return deepcopy if copier_of(node.item_type) else None
    return None if isinstance(node, _FIXED) else deepcopy
