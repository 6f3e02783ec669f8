"""From config/config.yaml to jobs: the rules in workflow/ only wire these together."""
