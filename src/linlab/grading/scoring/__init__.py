"""From each task's result to its marks."""
