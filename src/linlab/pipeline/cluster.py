"""What Snakemake and its Slurm plugin leave off the command of a group of cluster jobs."""

import os
import sys
from typing import Any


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
