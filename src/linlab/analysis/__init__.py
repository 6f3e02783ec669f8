"""Facts computed from samples and runs."""
