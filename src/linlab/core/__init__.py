"""What every method shares: samples, models, traces and runs."""
