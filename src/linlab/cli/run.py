"""linlab run: Snakemake, for installs that keep it off the PATH. Every argument is passed on."""

import os
from pathlib import Path

from linlab.pipeline.home import spare_home
from linlab.pipeline.launch import SNAKEMAKE
from linlab.support.errors import InputError


def run(arguments: list[str]) -> None:
    if not Path("Snakefile").is_file() and not any(argument.startswith("-") for argument in arguments):
        raise InputError(
            "there is no Snakefile here. Go to a course folder, or make one with 'linlab init DIR'."
        )
    # Snakemake itself then gets any signal. The workflow has its own lock, whatever the profile says.
    os.execve(SNAKEMAKE[0], [*SNAKEMAKE, "--nolock", *arguments], os.environ | spare_home(Path()))
