"""Fill in a template."""

import json
import re
import traceback
from functools import partial
from typing import NoReturn

from jinja2 import Environment, FunctionLoader, StrictUndefined, TemplateError

from linlab.reporting import markdown
from linlab.reporting.contents import Contents
from linlab.reporting.numbering import Numbering
from linlab.reporting.player import player
from linlab.reporting.templates import find_template
from linlab.support.errors import InputError
from linlab.support.files import read_text

LANGUAGES = {
    "en": {"lang": "en", "toc-title": "Contents"},
    "zh": {"lang": "zh-Hans", "toc-title": "目录"},
}


def compose_markdown(contents: Contents) -> str:
    numbering = Numbering(contents.name, contents.lang, contents.figures)
    variables = contents.variables()
    jinja = _environment(contents.lang)
    jinja.globals |= variables
    jinja.globals |= {name: getattr(numbering, name) for name in ("figure", "table", "equation", "ref")}
    name = f"{contents.template}.{contents.lang}.md"
    try:
        template = jinja.get_template(name)
        template.render()
        numbering.settled = True
        body = template.render()
    except (TemplateError, InputError) as error:
        raise InputError(f"{_place(error) or name}: {getattr(error, 'message', error)}") from None
    heading = {"title": variables["title"], "subtitle": variables["course"], "author": variables["author"]}
    metadata = {key: markdown.text(words) for key, words in heading.items() if words} | LANGUAGES[
        contents.lang
    ]
    return f"---\n{json.dumps(metadata, ensure_ascii=False)}\n---\n\n{body}\n"


def _environment(lang: str) -> Environment:
    jinja = Environment(
        loader=FunctionLoader(_load),
        # A line that starts with %% is a statement. Markdown's own comments replace {# #}, which pandoc uses.
        line_statement_prefix="%%",
        comment_start_string="<!--",
        comment_end_string="-->",
        undefined=StrictUndefined,
        autoescape=True,
        finalize=markdown.text,
        extensions=["jinja2.ext.do"],
    )
    jinja.filters |= {
        "number": markdown.number,
        "vector": markdown.vector,
        "percent": markdown.percent,
        "code": markdown.code,
        "counted": markdown.counted,
        "settings": markdown.settings,
        "series": partial(markdown.series, lang=lang),
    }
    jinja.globals |= {"player": partial(player, lang=lang), "refuse": _refuse}
    return jinja


def _refuse(message: str) -> NoReturn:
    raise InputError(message)


def _load(name: str) -> tuple[str, str, None]:
    """Jinja2 swallows blank lines after a statement, and Markdown needs them. An empty comment keeps them."""
    file = find_template(name)
    return re.sub(r"(?m)^( *%%.*\n)(?= *\r?$)", r"\1<!-- -->", read_text(file)), str(file), None


def _place(error: Exception) -> str:
    """Jinja2 puts a template's file and line into the traceback."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".md")]
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else ""
