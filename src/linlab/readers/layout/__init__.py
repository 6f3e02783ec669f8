"""What the tables mean: how several fit together, and the role of each column. Start with rules.py."""
