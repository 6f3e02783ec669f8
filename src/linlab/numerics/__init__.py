"""Solvers and fast loops, which the methods call. All tuning for speed and accuracy lives here."""
