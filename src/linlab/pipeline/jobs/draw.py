"""One figure."""

from contextlib import nullcontext
from typing import Any

from linlab.figures.canvas import export, panels, style
from linlab.figures.subject import Subject
from linlab.pipeline.job import Job
from linlab.plugins import FIGURES
from linlab.support.files import write_file
from linlab.support.plugins import faults_of


def draw(job: Job, kind: str, subject: dict[str, Any], options: dict[str, Any]) -> None:
    added = FIGURES.get(kind)
    with style(), faults_of(added) if added else nullcontext():
        if added:
            figure, (ax,) = panels()
            added(ax, Subject(**subject), **options)
        else:
            figure = FIGURES.shipped(kind)(Subject(**subject), **options)
        files = {format: export(figure, format) for format in ("svg", "png")}
    for format, content in files.items():
        write_file(job.named[format], content)
