"""Checks a YAML value against a dataclass with pydantic, and finds the line of a mistake."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from pydantic import AfterValidator, BeforeValidator, TypeAdapter, ValidationError, ValidationInfo
from pydantic_core import ErrorDetails

from rocm_stack.config.yaml_file import Item
from rocm_stack.system.errors import UsageError

_T = TypeVar("_T")
_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def matching(pattern: str, description: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(description)
        return text

    return AfterValidator(check)


def _whole(text: Any) -> int:
    try:
        return int(text, 0)
    except (TypeError, ValueError):
        raise ValueError("a whole number") from None


def _truth(text: Any) -> bool:
    """pydantic's own also takes yes and on, which other readers of the file take for text."""
    if not isinstance(text, str) or text.lower() not in ("true", "false"):
        raise ValueError("true or false")
    return text.lower() == "true"


def _versions_in_range(text: Any, info: ValidationInfo[Any]) -> tuple[str, ...]:
    try:
        if isinstance(text, str):
            return tuple(SpecifierSet(text).filter(info.context))
    except InvalidSpecifier:
        pass
    raise ValueError('a range such as ">=6.4" or "<7"')


# A validator's ValueError says what the value should have been.
Whole = Annotated[int, BeforeValidator(_whole)]
Truth = Annotated[bool, BeforeValidator(_truth)]
Several = Annotated[tuple[_T, ...], BeforeValidator(lambda v: (v,) if isinstance(v, str) else v)]
RocmRange = Annotated[tuple[str, ...], BeforeValidator(_versions_in_range)]


def validate(
    item: Item, schema: type[_T], beside: Collection[str] = (), versions: Sequence[str] = ()
) -> _T:
    """The keys in `beside` are the caller's to read. A RocmRange picks from `versions`."""
    plain = item.plain(seen={})
    data = {key: plain[key] for key in item.mapping() if key not in beside}
    try:
        value: _T = _adapter(schema).validate_python(data, extra="forbid", context=versions)
    except ValidationError as failure:
        # A mistyped key also makes a missing one.
        error = min(failure.errors(), key=lambda error: error["type"] not in _UNKNOWN_KEY)
        raise _explained(error, item, schema, beside) from None
    return value


def _explained(error: ErrorDetails, item: Item, schema: Any, beside: Collection[str]) -> UsageError:
    """Where an Item can name the mistake itself, it raises that."""
    kind, found, path = error["type"], error["input"], error["loc"]
    # The path goes on to the place in a list, or to a mark that the key itself is wrong.
    of_key = kind == "value_error" and path[-2:] == (found, "[key]")
    for key in (step for step in path[: -1 if of_key else None] if isinstance(step, str)):
        if get_origin(schema):
            schema = get_args(schema)[1]  # A mapping's values.
        else:
            item.require_keys([*get_type_hints(schema), *beside])
            schema, beside = get_type_hints(schema)[key], ()
        if type(None) in get_args(schema):
            schema = get_args(schema)[0]
        item = item[key]
    if kind in ("dict_type", "dataclass_type"):
        item.mapping()
    elif not isinstance(found, str):
        item.text()
    if kind == "literal_error":
        item.require_known(re.findall(r"'(.*?)'", error["ctx"]["expected"]), "is unknown")
    if kind == "value_error":
        wanted = error["ctx"]["error"]
        return item.error(f"is not {wanted}" if of_key else f"is {found}, not {wanted}")
    return item.error(f"is {found}: {error['msg'].lower()}")
