"""Figures, drawn from stored results. A file with a `figure(subject, **options)` is a kind of figure.

Figures hold only symbols and the user's names. Words go in the caption, so one figure serves both languages.
"""
