"""What all answers share, and the JSON in which they are saved whole."""

import base64
import dataclasses
import json
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr

from locotune._version import __version__
from locotune.analysis import provenance
from locotune.analysis.pooling import Intervals
from locotune.analysis.robust import Spread
from locotune.core import memory
from locotune.core.display import Shown
from locotune.core.errors import FormatError, TooLargeError
from locotune.core.files import PathLike, as_path, replacing
from locotune.core.parameters import Parameterized
from locotune.core.ranges import Range
from locotune.export.model_json import from_json, read_json, to_json

VERSION = 1
VERSION_KEY = "locotune_answer_version"

_LISTED = 64  # numbers; a larger array is packed
_KINDS: dict[str, Any] = {}


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Answer(Shown):
    """An answer that can be saved. `version` is that of locotune, and `digest` the SHA-256 of the
    numbers in its input."""

    version: str | None = __version__
    digest: str | None = None

    def __init_subclass__(cls) -> None:
        _KINDS[cls.__name__] = cls

    def summary(self) -> dict[str, Any]:
        """The part of `document` that is meant for other programs to read."""
        model = getattr(self, "model", None)
        return {} if model is None else {"tuned_model": json.loads(to_json(model))}

    def document(self) -> dict[str, Any]:
        """The whole answer as plain values, ready for `json.dumps`."""
        return self.summary() | {VERSION_KEY: VERSION, "answer": _encode(self)}

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the whole answer as JSON. `load_answer` reads it back."""
        save_answer(self, path, overwrite=overwrite)

    def stored_fields(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in dataclasses.fields(self)}


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Searched(Answer):
    """The answer of a search, with its `seed` and `ranges`."""

    seed: int | None = None
    ranges: dict[str, Range] = field(default_factory=dict)
    each: xr.Dataset | None = None
    intervals: Intervals = field(default_factory=dict)
    failure: str | None = None


def save_answer(answer: Answer | xr.Dataset, path: PathLike, *, overwrite: bool = False) -> None:
    """Write what `tune`, `recommend`, `retime`, `fit`, `compare`, `pareto`, `sample` or
    `sensitivity` returned, as JSON. A recording that was its input is kept only as a digest."""
    if not isinstance(answer, Answer | xr.Dataset):
        raise TypeError(f"save_answer takes what a verb such as tune returned, not {answer!r:.60}.")
    file = as_path(path)
    if isinstance(answer, Answer):
        document = answer.document()
    else:
        document = {VERSION_KEY: VERSION, "answer": _encode(answer)}
    with replacing(file, overwrite) as temporary:
        temporary.write_text(json.dumps(document, indent=2, allow_nan=False) + "\n", "utf-8")


def load_answer(path: PathLike, input: Any = None) -> Any:
    """Read an answer that was saved, or the JSON of `locotune tune`.

    If the `input` or the log that it was made from is given, its digest must be the answer's. A
    file that is no such answer raises `FormatError`.
    """
    file = as_path(path)
    try:
        answer = _read(read_json(file))
    except TooLargeError:
        raise
    except (KeyError, AttributeError, IndexError, zlib.error) as error:
        raise FormatError(f"{file}: the answer in it is damaged, at {error}.") from error
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise FormatError(f"{file}: {error}") from error
    if input is None:
        return answer
    stored = answer.attrs.get("digest") if isinstance(answer, xr.Dataset) else answer.digest
    if stored is None:
        raise ValueError(f"{file} holds no digest to check the input against. Leave the input out.")
    if stored != provenance.digest(input):
        raise ValueError(f"{file} was not made from this input: their digests differ.")
    lacks_input = isinstance(answer, Answer) and answer.stored_fields().get("input", 0) is None
    return dataclasses.replace(answer, input=input) if lacks_input else answer


def _read(document: Any) -> Any:
    keys = [
        k for k in (VERSION_KEY, "tuning_version") if isinstance(document, dict) and k in document
    ]
    if not keys:
        raise ValueError("this is not a saved answer. For a model alone, use export.from_json.")
    if (version := document[keys[0]]) != VERSION:
        raise ValueError(
            f"its format version is {version!r:.20}, and this locotune reads {VERSION}. "
            "Upgrade locotune."
        )
    if keys[0] != VERSION_KEY:
        return _KINDS["Tuned"].from_summary(document)
    if not isinstance(answer := _decode(document["answer"]), Answer | xr.Dataset):
        raise TypeError("the answer in it is damaged.")
    return answer


def _encode(value: Any) -> Any:
    """Plain values stand for themselves. Any other is a dict with one key, which is its kind."""
    match value:
        case np.generic():
            return _encode(value.item())
        case float() if not math.isfinite(value):
            return {"float": repr(value)}
        case None | str() | int() | float():
            return value
        case Answer():
            fields = {name: _encode(own) for name, own in value.stored_fields().items()}
            return {type(value).__name__: fields}
        case Parameterized():
            return {"object": json.loads(to_json(value))}
        case Range():
            return {"Range": dataclasses.asdict(value)}
        case xr.Dataset():
            return {"Dataset": _encode(value.to_dict(data="array"))}
        case np.ndarray():
            return {"array": {"dtype": value.dtype.str, "shape": value.shape} | _numbers(value)}
        case Mapping() if all(isinstance(key, str) for key in value):
            return {"dict": {key: _encode(own) for key, own in value.items()}}
        case Mapping():
            return {"pairs": _encode([*map(list, value.items())])}
        case tuple():
            return {"Spread" if isinstance(value, Spread) else "tuple": _encode(list(value))}
        case list():
            return [_encode(item) for item in value]
    return str(value)  # a label, such as a path


def _numbers(array: Any) -> dict[str, Any]:
    if array.dtype.kind in "OUS" or (array.size <= _LISTED and array.dtype.kind in "biuf"):
        return {"values": _encode(array.ravel().tolist())}
    return {"packed": base64.b64encode(zlib.compress(array.tobytes())).decode()}


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return [_decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    match kind:
        case "float":
            return float(content)
        case "object":
            return from_json(json.dumps(dict(content)))
        case "Range":
            return Range(**content)
        case "Dataset":
            return xr.Dataset.from_dict(_decode(content))
        case "array":
            return _array(**content)
        case "pairs":
            return dict(_decode(content))
        case "tuple":
            return tuple(_decode(content))
        case "Spread":
            return Spread(*_decode(content))
    fields = {name: _decode(own) for name, own in content.items()}
    return fields if kind == "dict" else _KINDS[kind](**fields)


def _array(dtype: str, shape: list[int], values: Any = None, packed: str = "") -> Any:
    size = np.dtype(dtype).itemsize * math.prod(shape)
    memory.require(2 * size, "an array in this answer", "Check that the file is whole.")
    if values is not None:
        return np.array(_decode(values), dtype).reshape(shape)
    data = zlib.decompressobj().decompress(base64.b64decode(packed), size + 1)
    return np.frombuffer(data, dtype).reshape(shape).copy()
