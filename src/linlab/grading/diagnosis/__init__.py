"""From an answer to how it came about: the simplest way of working that, replayed, gives those numbers.

`diagnose` is the way in. `families/` holds what is particular to each family of methods.
"""
