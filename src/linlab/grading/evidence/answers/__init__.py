"""What a student claims, read from an answers file."""
