# Makes bare `snakemake` work. Jobs run in threads, which hand the work to warm workers.
cores: all
force-use-threads: true
scheduler: greedy
rerun-incomplete: true
quiet: [rules, host]
