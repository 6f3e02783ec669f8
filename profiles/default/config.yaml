# Makes bare `snakemake` work. Jobs run in threads, which hand the work to warm workers.
cores: all
force-use-threads: true
scheduler: greedy
rerun-incomplete: true
quiet: [rules, host]
# Snakemake's limit of 100 jobs a second spares a cluster's scheduler; here it only slows the build.
max-jobs-per-timespan: 10000/1s
