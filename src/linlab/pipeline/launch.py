"""Running the workflow from Python: the commands use the same rules as `snakemake`."""

import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from linlab.pipeline.failures import PREFIX
from linlab.pipeline.home import spare_home
from linlab.support.errors import InputError
from linlab.support.files import write_file
from linlab.support.shipped import PROFILES, WORKFLOW

SNAKEMAKE = [sys.executable, "-m", "snakemake"]
ATTACHED = [sys.executable, "-P", "-c", "from linlab.pipeline.launch import attached; attached()"]
PROFILE = ".snakemake/profile.yaml"
PROGRESS = re.compile(r"(\d+) of (\d+) steps")


def build(folder: Path, arguments: Sequence[str], progress: Callable[[int, int], None]) -> None:
    """Build in `folder` from its config/config.yaml. `arguments` are targets, then Snakemake's flags."""
    # A copy, since Snakemake takes a profile's path for a pattern, and linlab's own may hold [ or *.
    write_file(folder / PROFILE, (PROFILES / "default" / "config.yaml").read_bytes())
    installed = ["--snakefile", str(WORKFLOW), "--workflow-profile", PROFILE]
    said = []
    with subprocess.Popen(
        [*ATTACHED, *arguments, *installed],
        cwd=folder,
        env=os.environ | spare_home(folder),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as snakemake:
        for line in snakemake.stdout or ():
            said.append(line.rstrip())
            if steps := PROGRESS.match(line):
                progress(int(steps[1]), int(steps[2]))
    if snakemake.returncode < 0:
        raise InputError("The build was killed, perhaps for lack of memory. Run the command again.")
    if snakemake.returncode:
        causes = [line.removeprefix(PREFIX) for line in said if line.startswith(PREFIX)]
        raise InputError("\n".join(dict.fromkeys(causes or said[-8:])))


def attached() -> None:
    """Snakemake, which stops when its input ends, as that does if the command is killed."""

    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
    from snakemake.cli import main

    main()
