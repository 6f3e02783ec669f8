"""Candidate results among what a program left behind. Which task each belongs to is not decided here."""
