"""Settings that users write, checked with messages that name the file, the key and the likely fix."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from linlab.support.errors import InputError, suggest
from linlab.support.files import read_text


class Settings(BaseModel):
    """Typed, frozen fields. The docstring under a field is its help text."""

    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        use_attribute_docstrings=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        if isinstance(given, Mapping) and cls.model_config.get("extra") != "allow":
            for key in given:
                if key not in known:
                    raise InputError(f"unknown key '{key}'. {suggest(key, known)}")
        return given

    @classmethod
    def parse(cls, given: Any, where: object) -> Self:
        """Validate `given`; `where` (a file, a method's name) opens each line of the error."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError("\n".join(f"{where}: {line}" for line in _explain(error, given))) from None


def _explain(error: ValidationError, given: Any) -> list[str]:
    """One line per key. A value that fits no member of a union has several complaints, joined by 'or'."""
    complaints: dict[str, list[str]] = {}
    found: dict[str, str] = {}
    for problem in error.errors():
        key = _key(problem["loc"], given, missing=problem["type"] == "missing")
        if problem["type"] == "value_error":
            complaint = str(problem["ctx"]["error"])
        elif problem["type"] == "missing":
            complaint = "is required; add it."
        else:
            expected = "should be keys with values" if problem["type"] == "model_type" else problem["msg"]
            complaint = expected.removeprefix("Input ").replace("a valid tuple", "a list")
            found[key] = f"; found {problem['input']!r:.60}."
        if complaint not in complaints.setdefault(key, []):
            complaints[key].append(complaint)
    return [
        (f"{key}: " if key else "") + ", or ".join(texts) + found.get(key, "")
        for key, texts in complaints.items()
    ]


def _key(location: tuple[int | str, ...], given: Any, missing: bool) -> str:
    """The dotted key as the user wrote it, without the names that pydantic gives to union members."""
    parts = []
    for part in location:
        if isinstance(given, Mapping) and part in given:
            parts.append(str(part))
            given = given[part]
        elif isinstance(given, list) and isinstance(part, int):
            parts.append(str(part + 1))
            given = given[part]
    return ".".join([*parts, str(location[-1])] if missing else parts)


def parse_yaml(text: str, where: object, as_text: bool = False) -> Any:
    """YAML 1.2, in which `1e-3` is a number, `no` is text and a repeated key is an error.

    With `as_text` every value stays as it was typed, so that 007 keeps its zeros.
    """
    from ruamel.yaml import YAML, YAMLError

    try:
        return YAML(typ="base" if as_text else "safe", pure=True).load(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or error
        raise InputError(
            f"{where}{line}: not valid YAML: {problem}. Check the indentation, colons and quotes there."
        ) from None


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path), path)
