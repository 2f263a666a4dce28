"""Checking each field of a declaration against its type annotation."""

import reprlib
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

_LONGEST_TUPLE = 1000
_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _fits(value: object, hint: Any) -> bool:
    origin, args = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, arg) for arg in args)
    if origin is Literal:
        return isinstance(value, str) and value in args
    if origin is tuple:
        return (
            isinstance(value, tuple)
            and len(value) <= _LONGEST_TUPLE
            and all(_fits(item, args[0]) for item in value)
        )
    return type(value) is hint


def _wording(hint: Any) -> str:
    origin, args = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return " or ".join(map(_wording, args))
    if origin is Literal:
        return " or ".join(map(repr, args))
    if origin is tuple:
        return f"a tuple of up to {_LONGEST_TUPLE} {_wording(args[0])}"
    return "None" if hint is type(None) else hint.__name__


def check_field_types(rule: Any, path: str) -> None:
    for field in fields(rule):
        value, hint = getattr(rule, field.name), _hints(type(rule))[field.name]
        if not _fits(value, hint):
            raise ValueError(
                f"{path}.{field.name} must be {_wording(hint)}, not {reprlib.repr(value)}"
            )
        for part in value if isinstance(value, tuple) else (value,):
            if is_dataclass(part):
                check_field_types(part, f"{path}.{field.name}")
