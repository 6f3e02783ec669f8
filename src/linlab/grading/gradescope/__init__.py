"""Grading on Gradescope: the bundle that is uploaded, what it runs there, and the results that it writes."""
