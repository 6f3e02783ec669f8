"""Experiments that a report asks for beyond its runs, a file per study.

Each has `study(samples, methods, **options)`, which returns plain data.
"""
