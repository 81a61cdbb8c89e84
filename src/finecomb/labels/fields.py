"""Fields files: the titles, descriptions, choices and evidence of the fields that labels name."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, get_args

import msgspec

from finecomb.errors import FinecombError, UsageError
from finecomb.field import Field, ValueType
from finecomb.packs.manifest import BUILT_IN, BUILT_IN_NAMES
from finecomb.reading.plain import decode

_TABLES = {"topics": "topic", "questions": "question", "facts": "fact"}
_KEYS = sorted(set(Field.__struct_fields__) - {"id", "type"})


def read_fields(name_or_path: str | Path) -> list[Field]:
    """The fields of a TOML file or of a built-in pack, in order."""
    if name_or_path in BUILT_IN_NAMES:
        data = (BUILT_IN / f"{name_or_path}.toml").read_bytes()
    elif Path(name_or_path).is_file():
        data = Path(name_or_path).read_bytes()
    else:
        raise UsageError(f"There is no fields file at {name_or_path}.")
    try:
        return list(_parse(msgspec.toml.decode(decode(data), type=dict[str, Any])))
    except (msgspec.MsgspecError, ValueError) as error:
        raise FinecombError(f"The fields file {name_or_path} cannot be used. {error}") from error


@cache
def built_in_fields() -> tuple[Field, ...]:
    return tuple(field for name in BUILT_IN_NAMES for field in read_fields(name))


def slug(name: str) -> str:
    """`Rofr/Rofo/Rofn` as `rofr-rofo-rofn`."""
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def title_of(field_id: str) -> str:
    words = re.sub(r"[-_]", " ", field_id)
    return words[:1].upper() + words[1:]


def _parse(tables: dict[str, Any]) -> Iterator[Field]:
    for table, entries in tables.items():
        if table not in _TABLES or not isinstance(entries, dict):
            raise ValueError(f"It has `{table}`, but a field is [topics.ID], [questions.ID] or [facts.ID].")
        for field_id, entry in entries.items():
            try:
                yield _field(_TABLES[table], field_id, msgspec.convert(entry, dict[str, Any]))
            except (msgspec.ValidationError, ValueError) as error:
                raise ValueError(f"In [{table}.{field_id}]: {error}") from error


def _field(field_type: str, field_id: str, entry: dict[str, Any]) -> Field:
    if unknown := sorted(entry.keys() - _KEYS):
        raise ValueError(f"`{unknown[0]}` is not one of {', '.join(_KEYS)}.")
    if entry.get("value", "text") not in get_args(ValueType):
        raise ValueError(f"the value `{entry['value']}` is not one of {', '.join(get_args(ValueType))}.")
    if isinstance(entry.get("evidence"), str):
        entry["evidence"] = [entry["evidence"]]
    field = msgspec.convert({"id": field_id, "type": field_type, "title": title_of(field_id)} | entry, Field)
    if len({choice.casefold() for choice in field.choices}) < len(field.choices):
        raise ValueError("a choice is listed twice.")
    if field.choices and field.silent is not None and field.silent not in field.choices:
        raise ValueError(f"the silent choice `{field.silent}` is not one of the choices.")
    return field
