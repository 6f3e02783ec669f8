"""What Snakemake and its Slurm plugin get wrong in the command of a cluster job."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

from linlab.support.errors import InputError


def keep_groups_together(workflow: Any) -> None:
    """Without this, each job of a group starts Snakemake and a worker anew, and on Slurm they run in turn."""
    if not workflow.remote_exec:
        return
    if granted := os.environ.get("SLURM_CPUS_PER_TASK"):  # --cores is still the login node's
        workflow.register_resource("_cores", int(granted))

    def restore_settings(wildcards: Any) -> list[str]:
        """An input function, since these settings exist only once parsing is over."""
        workflow.execution_settings.use_threads = True
        workflow.group_settings.group_components = {rule.group: sys.maxsize for rule in workflow.rules}
        return []

    for rule in workflow.rules:
        rule.set_input(restore_settings)


def require_path_fit_for_slurm(workflow: Any) -> None:
    """Slurm expands % in the path of a job's log, and the plugin's shell the others."""
    on_slurm = "slurm" in type(workflow.executor_settings).__module__
    if on_slurm and (unfit := sorted(set(str(Path.cwd())) & set("%$`\\"))):
        raise InputError(f"Slurm cannot work in {Path.cwd()}. Take {' and '.join(unfit)} out of its path.")


def quote_interpreter(workflow: Any) -> None:
    """Without this, no cluster job starts from an environment with a space in its path."""
    if not workflow.local_exec and (quoted := shlex.quote(sys.executable)) != sys.executable:
        workflow.scheduler._executor.get_python_executable = lambda: quoted
