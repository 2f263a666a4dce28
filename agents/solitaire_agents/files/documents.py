"""Small versioned JSON files."""

import json
import reprlib
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import IO, Any, TypeVar

from solitaire_gym.support.checks import suggestion
from solitaire_gym.support.storage import FilePath, write_atomically

T = TypeVar("T")

MAX_FILE_BYTES = 1 << 20
VERSION = 1
_KINDS = {str: "text", int: "a whole number", float: "a number", list: "a list", dict: "an object"}


def read_text(stream: IO[bytes]) -> str:
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8 text; save the file as UTF-8") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"{reprlib.repr(repeated)} is given twice")
    return fields


def parse_object(text: str, first_line: int = 1) -> dict[str, Any]:
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"line {first_line + error.lineno - 1}, column {error.colno}: "
            f"not valid JSON: {error.msg}"
        ) from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    if not isinstance(data, dict):
        raise ValueError(f"expected a JSON object, not {reprlib.repr(data)}")
    return data


def header(kind: str) -> dict[str, Any]:
    return {"format": f"solitaire-gym {kind}", "version": VERSION}


def is_kind(data: Mapping[str, Any], kind: str) -> bool:
    return data.get("format") == header(kind)["format"]


def check_header(data: Mapping[str, Any], kind: str, keys: Collection[str] = ()) -> None:
    """Refuse another format, another version, or a key that is not among `keys`."""
    if not is_kind(data, kind):
        found = reprlib.repr(data.get("format"))
        raise ValueError(f'"format" must be {header(kind)["format"]!r}, not {found}')
    if (version := field(data, "version", int)) != VERSION:
        raise ValueError(f"it has version {version}, and this release reads version {VERSION}")
    for key in data:
        if key not in (*header(kind), *keys):
            raise ValueError(f"a {kind} file has no {reprlib.repr(key)}.{suggestion(key, keys)}")


def field(data: Mapping[str, Any], key: str, kind: type[T], default: T | None = None) -> T:
    value = data.get(key, default)
    if value is None:
        raise ValueError(f'"{key}" is missing')
    if type(value) is not kind:
        raise ValueError(f'"{key}" must be {_KINDS[kind]}, not {reprlib.repr(value)}')
    return value


def to_json(data: object, **style: Any) -> str:
    """As `json.dumps`, taking NumPy's scalars too."""
    return json.dumps(data, default=lambda scalar: scalar.item(), **style)


def check_destination(path: FilePath, kind: str | None = None) -> None:
    """Refuse a place where no file can go, or where one that is not of `kind` would be lost."""
    path = Path(path)
    if path.is_dir():
        raise ValueError(f"{path} is a folder; give the name of a file.")
    if not path.parent.is_dir():
        raise ValueError(f"Cannot write {path}: there is no folder {path.parent}.")
    if kind and path.exists():
        try:
            if path.is_file():
                with path.open("rb") as stream:
                    if is_kind(parse_object(read_text(stream) or to_json(header(kind))), kind):
                        return
        except ValueError:
            pass
        raise ValueError(f"{path} exists and is not a {kind} file; choose another name.")


def write_document(
    path: FilePath, kind: str, fields: Mapping[str, object], indent: int | None
) -> None:
    """Write the whole file, or leave the earlier one as it was."""
    check_destination(path, kind)
    write_atomically(path, (to_json(header(kind) | dict(fields), indent=indent) + "\n").encode())
