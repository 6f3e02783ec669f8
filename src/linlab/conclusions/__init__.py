"""What stored results show. The verdicts are reached here, and the templates put them into words."""
