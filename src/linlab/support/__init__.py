"""Plumbing that knows nothing of classifiers: errors, files, validated settings."""
