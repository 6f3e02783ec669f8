"""A template's outline, reports/templates/<template>.yaml: the studies and figures that it needs."""

import json
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import Environment, StrictUndefined, TemplateError
from pydantic import ConfigDict, Field

from linlab.conclusions.roles import misnamed, roles
from linlab.support.errors import InputError
from linlab.support.files import read_text
from linlab.support.settings import Settings, parse_yaml


class Item(Settings):
    """A study or a figure. `kind` is its file's name; further keys go to its function as options."""

    model_config = ConfigDict(extra="allow")

    kind: str
    dataset: str | None = None
    variants: tuple[str, ...] = ()
    study: str | None = None


class Outline(Settings):
    preview: str | None = None
    """The figure that stands for the report on the site. Unset: the first."""
    studies: dict[str, Item] = Field(default_factory=dict)
    figures: dict[str, Item] = Field(default_factory=dict)


def load_outline(file: Path, where: str, **context: Any) -> Outline:
    """The outline is itself a Jinja2 template. Each {{ value }} is written as JSON, so names stay data."""

    def refuse(message: str) -> NoReturn:
        raise InputError(f"{where}: {message}")

    variants = context["variants"]
    helpers = {
        "roles": lambda names: roles({name: variants[name] for name in names}),
        "misnamed": partial(misnamed, variants),
    }
    jinja = Environment(
        line_statement_prefix="%%",
        undefined=StrictUndefined,
        finalize=lambda value: json.dumps(value, ensure_ascii=False, default=str),
    )
    try:
        text = jinja.from_string(read_text(file)).render(refuse=refuse, **helpers, **context)
    except TemplateError as error:
        raise InputError(f"{file}: {error.message}") from None
    sections = parse_yaml(text, file) or {}
    return Outline.parse({key: entries for key, entries in sections.items() if entries}, file)
