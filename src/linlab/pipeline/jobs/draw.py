"""One figure."""

from importlib import import_module
from typing import Any

from linlab.figures.canvas import export, style
from linlab.figures.subject import Subject
from linlab.pipeline.job import Job
from linlab.support.files import write_file


def draw(job: Job, module: str, subject: dict[str, Any], options: dict[str, Any]) -> None:
    with style():
        figure = import_module(module).figure(Subject(**subject), **options)
        for format in ("svg", "png"):
            write_file(job.named[format], export(figure, format))
