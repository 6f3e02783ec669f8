# snakemake --profile profiles/slurm. profiles/default is read as well, and wins where both set a key.
executor: slurm
jobs: 20 # Slurm jobs at a time
latency-wait: 60 # seconds for a file to show on a shared file system

# Most jobs are short, so several go into one Slurm job, which runs them in turn.
group-components:
  data: 5 # data sets, each read and analysed
  train: 10 # runs and studies
  draw: 10 # figures and reports' texts
  render: 10 # reports, each in one language and format

# For each job in a group. A Slurm job asks for the sum of its jobs' run times.
default-resources:
  mem_mb: 2000
  runtime: 5 # minutes
  # slurm_account: my-account
  # slurm_partition: short

# The most that one Slurm job asks for. Keep it equal to mem_mb above, so that it asks for one core.
resources:
  mem_mb: 2000

set-resources:
  mark: # a share of a class's programs
    runtime: 120

# squeue works without an accounting database too, but forgets a job some time after its end (MinJobAge).
# The plugin asks up to 180 s apart, and turns to sacct only if MinJobAge is under three times these seconds.
# So with fewer than 70 it could miss a job's end, and wait for ever. With sacct, any number is safe.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 70
slurm-logdir: logs/slurm
