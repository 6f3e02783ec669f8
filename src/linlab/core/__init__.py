"""The types that everything shares: samples, methods, models, traces and runs."""
